import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { PICTURE } from '../harness/attachments';
import { createDocument, LEASE, LETTER, runCalls, writeBankExport } from '../harness/documents';
import { Machine } from '../harness/machine';
import { ScriptedModel } from '../harness/model';
import { studio } from './studio';

const MONTH = 'substr(Date, 1, 7) AS Month';
const total = (category: string) => `SUM(Amount) FILTER (WHERE Category = '${category}') AS ${category}`;
const BY_MONTH = `SELECT ${MONTH}, ${total('Food')}, ${total('Travel')} FROM data GROUP BY 1`;

const CHARTS = [
  { kind: 'bar', title: 'Spending by month', path: 'bank.csv', sql: BY_MONTH },
  { kind: 'line', title: 'Food and travel', path: 'bank.csv', sql: BY_MONTH },
  {
    kind: 'pie',
    title: 'The trip',
    columns: ['Item', 'Cost'],
    rows: Object.entries({ Hotel: 496, Flights: 378, Food: 290, Trams: 60 }),
  },
];

describe.each(['light', 'dark'] as const)('%s', (theme) => {
  test('tables and charts', async () => {
    const machine = new Machine();
    const model = await ScriptedModel.serve(machine);
    writeBankExport(machine);
    const { app, shoot } = await studio(machine, theme);
    const sql = `SELECT ${MONTH}, Category, SUM(Amount) AS Total FROM data GROUP BY 1, 2`;
    await runCalls(app, model, 'Total my bank export', { name: 'query_table', arguments: { path: 'bank.csv', sql } });
    await app.card('Table').button('Total').click();
    await shoot('documents-table', app.card('Table'));

    for (const chart of CHARTS) {
      await runCalls(app, model, `Draw a ${chart.kind} chart`, { name: 'show_chart', arguments: chart });
      const card = app.card(`Chart: ${chart.title}`);
      await card.css('canvas').appears();
      await shoot(`documents-chart-${chart.kind}`, card);
    }
  });

  test('writing, searching and previewing', async () => {
    const machine = new Machine();
    const model = await ScriptedModel.serve(machine);
    const { app, shoot } = await studio(machine, theme);
    await model.script({ calls: [createDocument('letter.docx', LETTER)] }, { text: 'It is written.' });
    await app.send('Write to my landlord');
    await app.approval.button('Allow once').becomesEnabled();
    await shoot('documents-approval', app.approval);
    await app.approval.button('Allow once').click();
    await app.answered('It is written.');
    await shoot('documents-created', app.card('Created file'));

    const costs = createDocument('costs.xlsx', 'Item,Cost\nLease deposit,1900\nVan,85.5\n');
    await runCalls(app, model, 'File the papers', createDocument('lease.pdf', LEASE), costs);
    writeFileSync(join(machine.workspace, 'torn.pdf'), '%PDF-1.7\n');
    await runCalls(app, model, 'Find my lease', { name: 'search_files', arguments: { query: 'lease' } });
    const hits = app.card('File search');
    await shoot('documents-hits', hits);

    await hits.button(/^costs\.xlsx,/).click();
    await app.dialog.role('cell', 'Van').appears();
    await shoot('documents-preview-sheet');
    await app.dialog.button('Close preview').click();

    await model.script({ text: 'It ends on 30 April 2027 ([lease.pdf, page 2](lease.pdf#page=2)).' });
    await app.send('When does it end?');
    await app.answered('lease.pdf, page 2');
    await app.replies.role('link', 'lease.pdf, page 2').click();
    await app.dialog.role('img', /^Page 2 of/).appears();
    await shoot('documents-preview-page');
    await app.dialog.button('Close preview').click();

    copyFileSync(PICTURE, join(machine.workspace, 'logo.png'));
    await runCalls(app, model, 'Look at the logo', { name: 'read_file', arguments: { path: 'logo.png' } });
    await shoot('documents-picture', app.card('Read file: logo'));
  });
});

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { App } from '../harness/app';
import { createDocument, LEASE, LETTER, runCalls, writeBankExport } from '../harness/documents';
import type { Locator } from '../harness/locator';
import { Machine } from '../harness/machine';
import { ScriptedModel } from '../harness/model';
import { recordOpenings } from '../harness/opener';
import { readyWindow } from '../harness/scene';
import { Key } from '../harness/webdriver';

const TOTALS = 'SELECT Category, SUM(Amount) AS Total FROM data GROUP BY Category ORDER BY Category';

/** The colour of the first series, in each theme. */
const BARS = { light: [15, 118, 110], dark: [63, 191, 174] };

function pixelsOf(card: Locator, colour: number[]): Promise<number> {
  return card.css('canvas').evaluate(`const [canvas] = elements, [red, green, blue] = ${JSON.stringify(colour)};
    if (!canvas?.width) return 0;
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((_, at) => at % 4 === 0 && data[at] === red && data[at + 1] === green && data[at + 2] === blue).length`);
}

test('a query gives a table that names its source, and is sorted, copied and saved', async () => {
  const { machine, model, app } = await readyWindow();
  writeBankExport(machine);
  await runCalls(app, model, 'Total it', { name: 'query_table', arguments: { path: 'bank.csv', sql: TOTALS } });
  const table = app.card('Table: bank.csv');
  const cells = () => table.role('cell').texts();
  await table.shows(/From 18 rows of\s+bank\.csv/);
  await table.role('group', 'Query').shows(TOTALS);
  expect(await cells()).toEqual(['Food', '1328.25', 'Rent', '5700.00', 'Travel', '210.00']);

  await table.button('Total').click();
  await table.css('[aria-sort=ascending]').shows('Total');
  expect(await cells()).toEqual(['Travel', '210.00', 'Food', '1328.25', 'Rent', '5700.00']);

  await table.button('Copy').click();
  await table.button('Copied').appears();
  await app.composer.click();
  await app.pressNatively('ctrl+v');
  await app.composer.shows('Category\tTotal\nTravel\t210\nFood\t1328.25\nRent\t5700');

  const saved = join(machine.home, 'totals.csv');
  await table.button('Save').click();
  await app.answerNatively('agree', saved);
  await table.shows('Saved as');
  expect(readFileSync(saved, 'utf8')).toMatch(/Category,Total\s+Travel,210\s+Food,1328\.25\s+Rent,5700/);

  await table.button('bank.csv').click();
  await app.dialog.role('group', 'Preview').shows('2026-06-20');
});

test('a chart is drawn in both themes, read as a table, and saved as an opaque picture', async () => {
  const { machine, model, app } = await readyWindow();
  writeBankExport(machine);
  const chart = { kind: 'bar', title: 'Spending', path: 'bank.csv', sql: TOTALS };
  await runCalls(app, model, 'Chart it', { name: 'show_chart', arguments: chart });
  const card = app.card('Chart: Spending');
  await card.role('img', /^Bar chart: Spending/).appears();
  await card.shows('From 18 rows');
  for (const theme of ['light', 'dark'] as const) {
    await app.driver.execute('document.documentElement.dataset.theme = arguments[0]', theme);
    await expect.poll(() => pixelsOf(card, BARS[theme])).toBeGreaterThan(1000);
  }

  const saved = join(machine.home, 'spending.png');
  await card.button('Save as PNG').click();
  await app.answerNatively('agree', saved);
  await card.shows('Saved as');
  const picture = await app.driver.execute(
    `const image = Object.assign(new Image(), { src: 'data:image/png;base64,' + arguments[0] });
    return image.decode().then(() => {
      const context = document.createElement('canvas').getContext('2d');
      context.drawImage(image, 0, 0);
      return { width: image.naturalWidth, opacity: context.getImageData(0, 0, 1, 1).data[3] };
    })`,
    readFileSync(saved, 'base64'),
  );
  expect(picture).toEqual({ width: 1800, opacity: 255 });

  await card.button('Show as table').click();
  await card.role('cell', '1328.25').appears();
  await card.button('Show as chart').click();
  await expect
    .poll(async () => (await pixelsOf(card, BARS.light)) + (await pixelsOf(card, BARS.dark)))
    .toBeGreaterThan(1000);
});

test('a search hit opens its document at that page', async () => {
  const machine = new Machine();
  const opened = recordOpenings(machine);
  const model = await ScriptedModel.serve(machine);
  const app = await App.open(machine);
  await runCalls(app, model, 'Write the lease', createDocument('lease.pdf', LEASE));
  await runCalls(app, model, 'Look for it', { name: 'search_files', arguments: { query: 'notice' } });
  const hit = app.card('File search').button(/^lease\.pdf,\s*Page 2/);
  await hit.click();
  const page = app.dialog.role('img', /^Page 2 of .*lease\.pdf$/);
  await expect.poll(() => page.evaluate('return elements[0]?.naturalWidth ?? 0')).toBeGreaterThan(300);

  const preview = app.dialog.role('group', 'Preview');
  await app.dialog.button('Show as text').click();
  await preview.shows('30 April 2027');
  await app.dialog.button('Next page').click();
  await preview.shows('thirty days');
  await app.dialog.field('Page').shows('3');
  await app.dialog.button('Open').click();
  await expect.poll(opened).toEqual([join(machine.workspace, 'lease.pdf')]);
  await app.driver.press(Key.escape);
  await app.dialog.disappears();
  await hit.hasFocus();
});

test("a link in an answer opens a preview, and a document's own relative link does not", async () => {
  const { machine, model, app } = await readyWindow();
  app.expectError('gone.pdf');
  writeFileSync(join(machine.workspace, 'notes.md'), 'See [the other one](lease.pdf).\n');
  const costs = createDocument('costs.xlsx', 'Item,Cost\nTram,7\n');
  await runCalls(app, model, 'Write them', createDocument('lease 2025.pdf', LEASE), costs);
  const links = [
    '[lease, page 3](lease%202025.pdf#page=3)',
    `[costs](file://${machine.workspace}/costs.xlsx)`,
    '[notes](notes.md)',
    '[lost](gone.pdf)',
  ];
  await model.script({ text: `${links.join(', ')}. That is all.` });
  await app.send('Where is it?');
  await app.answered('That is all.');
  const address = await app.driver.execute('return location.href');
  const follow = async (name: string, look: () => Promise<void>) => {
    await app.replies.role('link', name).click();
    await look();
    await app.dialog.button('Close preview').click();
    await app.dialog.disappears();
  };

  await follow('lease, page 3', () => app.dialog.role('img', /^Page 3 of/).appears());
  await app.replies.role('link', 'lease, page 3').hasFocus();
  await app.driver.press(Key.enter);
  await app.dialog.button('Close preview').click();
  await app.dialog.disappears();

  await follow('costs', () => app.dialog.role('cell', 'Tram').appears());
  await follow('notes', async () => {
    await app.dialog.shows('the other one');
    expect(await app.dialog.role('link').texts()).toEqual([]);
  });
  await follow('lost', () => app.dialog.role('alert').button('Retry').appears());
  expect(await app.driver.execute('return location.href')).toBe(address);
});

test('a document is approved as it will read, previewed from its card, and undone', async () => {
  const { machine, model, app } = await readyWindow();
  const letter = join(machine.workspace, 'letter.docx');
  await model.script({ calls: [createDocument('letter.docx', LETTER)] }, { text: 'It is written.' });
  await app.send('Write the letter');
  const paper = app.approval.role('group', 'Document');
  await paper.role('heading', 'Ending my lease').appears();
  await paper.role('cell', 'Deposit').appears();
  expect(await app.approval.role('group', 'Changes').texts()).toEqual([]);
  expect(existsSync(letter)).toBe(false);
  await app.approval.button('Allow once').click();
  await app.answered('It is written.');
  expect(readFileSync(letter, 'latin1').slice(0, 2)).toBe('PK');

  const card = app.card('Created file: letter.docx');
  await card.button('Preview').click();
  await app.dialog.role('group', 'Preview').shows('Dear Sir or Madam');
  await app.dialog.button('Close preview').click();
  await card.button('Undo').click();
  await card.shows('Undone');
  await card.button('Preview').disappears();
  expect(existsSync(letter)).toBe(false);
});

import { test } from 'vitest';
import { LEASE, writeBankExport } from '../harness/documents';
import { seedChats } from '../harness/history';
import { Machine } from '../harness/machine';
import { ScriptedModel, type Call } from '../harness/model';
import { ERRANDS, serveTown } from '../harness/trips';
import { Key } from '../harness/webdriver';
import { studio } from './studio';

const CHATS = [
  ['Bread recipe', 'How long should the dough rest?', 'Overnight in the fridge, then an hour on the table.', 1],
  ['The boiler', 'Repair or replace?', 'Replace it in May.', 4],
  ['Day trip to Sintra', 'Train or tram?', 'The train takes 40 minutes. A tram goes on to the beach.', 12],
] as const;

const SPENDING = `SELECT substr(Date, 1, 7) AS Month, Category, SUM(Amount) AS Total
FROM data WHERE Category != 'Rent' GROUP BY 1, 2`;

test('the pictures in the README', async () => {
  const machine = new Machine();
  const model = await ScriptedModel.serve(machine);
  await serveTown(machine);
  await seedChats(
    machine,
    CHATS.map(([title, question, answer, daysAgo]) => ({ title, daysAgo, messages: [question, answer] })),
  );
  writeBankExport(machine);
  await machine.errand([
    'tools',
    'call',
    'create_file',
    JSON.stringify({ path: 'lease.pdf', content: LEASE }),
    '--yes',
  ]);
  const { app, shoot } = await studio(machine, 'light');

  async function begin(request: string, call: Call, answer: string) {
    await app.driver.press(Key.control, 'n');
    await app.conversation.disappears();
    await model.script({ calls: [call] }, { text: answer });
    await app.send(request);
  }

  await begin(
    'When does my lease end, and what notice must I give?',
    { name: 'search_files', arguments: { query: 'lease ends notice' } },
    'It ends on **30 April 2027**. You must give three months of notice, in writing ([lease.pdf, page 2](lease.pdf#page=2)).',
  );
  await app.answered('in writing (');
  await shoot('manual-lease', app.conversation.role('article', 'You'));

  const chart = { kind: 'bar', title: 'Food and travel by month', path: 'bank.csv', sql: SPENDING };
  await begin(
    'Chart my bank export, without the rent',
    { name: 'show_chart', arguments: chart },
    'Food rose each month.',
  );
  await app.answered('Food rose');
  await app.card('Chart').css('canvas').appears();
  await shoot('manual-chart', app.conversation.role('article', 'You'));

  await begin(
    "I need a pharmacy, the post office and a supermarket. I'm leaving at five, on foot.",
    { name: 'plan_trip', arguments: { ...ERRANDS, start: 'home' } },
    'All three are open when you get there.',
  );
  await app.answered('All three');
  await shoot('manual-trip', app.conversation.role('article', 'You'));
});

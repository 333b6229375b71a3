import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { seedChats } from '../harness/history';
import { Machine } from '../harness/machine';
import { ScriptedModel } from '../harness/model';
import { studio } from './studio';

const CHATS = [
  ['Getting around Lisbon', 'Is the tram worth it?', 'Take tram 28 before nine, while there are still seats.', 0],
  ['Bread recipe', 'How long should the dough rest?', 'Overnight in the fridge, then an hour on the table.', 1],
  ['Cafés in Belém', 'Which café is near the tram stop?', 'The one by the monastery. Tram 15 stops at its door.', 2],
  ['Rename photos by date', 'Can Python do it?', 'Yes: read the time of each file, and put it in its name.', 4],
  ['Day trip to Sintra', 'Train or tram?', 'The train takes 40 minutes. A tram goes on to the beach.', 12],
  ['Tax dates', 'When is the return due?', 'At the end of June.', 20],
] as const;

const plan = (nights: number) =>
  `# Lisbon, ${nights} nights\n\n- Flights: €378\n- Hotel: €${nights * 124}\n- Food and trams: €350\n`;

test('the pictures in the manual', async () => {
  const machine = new Machine();
  const model = await ScriptedModel.serve(machine);
  await seedChats(
    machine,
    CHATS.map(([title, question, answer, daysAgo]) => ({ title, daysAgo, messages: [question, answer] })),
  );
  writeFileSync(join(machine.workspace, 'lisbon.md'), plan(4));
  const { app, shoot } = await studio(machine, 'light');
  await model.script(
    { calls: [{ name: 'read_file', arguments: { path: 'lisbon.md' } }] },
    { calls: [{ name: 'calculator', arguments: { expression: '378 + 5*124 + 350' } }] },
    { calls: [{ name: 'edit_file', arguments: { path: 'lisbon.md', content: plan(5) } }] },
    { text: 'With a fifth night the trip comes to **€1,348**, or **€674** each. I updated `lisbon.md`.' },
  );
  await app.send('Add a fifth night to my Lisbon budget');
  await app.approval.appears();
  await shoot('manual-approval');
  await app.approval.button('Allow once').click();
  await app.answered('I updated');
  await shoot('manual-chat');
  await app.search('tram');
  await app.dialog.shows('Sintra');
  await shoot('manual-search');
});

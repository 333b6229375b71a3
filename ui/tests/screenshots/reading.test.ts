import { test } from 'vitest';
import { importLongChat, SHOWCASE } from '../harness/chats';
import { Machine } from '../harness/machine';
import { ScriptedModel } from '../harness/model';
import { importPlaceReplies } from '../harness/streamlit';
import { studio } from './studio';

test.each(['light', 'dark'] as const)('reading and branching, %s', async (theme) => {
  const machine = new Machine();
  const model = await ScriptedModel.serve(machine);
  await importLongChat(machine, 160);
  const { app, shoot } = await studio(machine, theme);
  await model.script(
    { text: `${SHOWCASE}\n![A bowl of soup](https://example.com/soup.png)` },
    { text: 'Thinking of soup', after_release: '.' },
  );
  await app.send('Show me everything');
  await app.answered('A bowl of soup');
  await shoot('reading-markdown');

  await app.button('Edit and resend').click();
  await shoot('reading-edit', app.role('group', 'Editing'));
  await app.button('Resend').click();
  await app.replies.shows('Thinking of soup');
  await app.composer.fill('And what about a pudding to follow?\n');
  await app.role('list', 'Queued messages').appears();
  await app.composer.fill('And wine');
  await shoot('reading-queue');

  await app.chat('Long').click();
  await app.button('Find in chat').click();
  await app.field('Find in this chat').fill('walrus');
  await app.button('Next match').click();
  await app.conversation.shows('A walrus');
  await shoot('reading-find');
});

test.each(['light', 'dark'] as const)('awkward Markdown and imported places, %s', async (theme) => {
  const machine = new Machine();
  const model = await ScriptedModel.serve(machine);
  await importPlaceReplies(machine);
  const { app, shoot } = await studio(machine, theme);
  const table = '| Form | Means |\n|---|---|\n| `ls | wc` | Lists<br>and counts |\n| $P(A|B)$ | $|x|$ |';
  const formulas = '$$\na = b\n\n+ c\n$$\n\n\\begin{align}\nx &= 1 \\label{x} \\\\\n\ny &= 2\n\\end{align}';
  await model.script({ text: `${table}\n\n${formulas}\n\nThat is all.` });
  await app.send('Show me more');
  await app.answered('That is all.');
  await shoot('reading-tables');

  await app.chat('Cafés as JSON').click();
  await app.conversation.shows('Cafés as Python');
  await shoot('reading-streamlit');
});

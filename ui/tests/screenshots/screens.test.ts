import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { Keychain } from '../harness/keychain';
import { Machine } from '../harness/machine';
import { createFile, KEY, ScriptedModel } from '../harness/model';
import { awkwardServer, FILESYSTEM_SERVER } from '../harness/servers';
import { Key } from '../harness/webdriver';
import { studio } from './studio';

const BUDGET = '# Lisbon, 4 nights\n\n- Flights: 2 × 189\n- Hotel: 4 × 124\n- Food and trams: 5 × 70\n';

const TRIP_ANSWER = `The trip comes to **€1,224**, or **€612** each.

| Item | Working | Cost |
|---|---|--:|
| Flights | 2 × €189 | €378 |
| Hotel | 4 nights × €124 | €496 |
| Food and trams | 5 days × €70 | €350 |

I saved the budget as \`lisbon.md\` in your workspace.`;

const CODE_ANSWER = `## Renaming by date

This reads each file's time, as [the manual](https://docs.python.org/3/library/pathlib.html) describes:

\`\`\`python
for photo in Path("photos").glob("*.jpg"):
    taken = datetime.fromtimestamp(photo.stat().st_mtime)  # not the EXIF time
    photo.rename(photo.with_stem(f"{taken:%Y-%m-%d}-{photo.stem}"))
\`\`\`

1. Try it on a copy first.
2. Run it only *once*.

> A second run adds the date again.`;

describe.each(['light', 'dark'] as const)('%s', (theme) => {
  test('a first run with nothing set up', async () => {
    const machine = new Machine();
    const { app, shoot } = await studio(machine, theme);
    await app.button('Hold until quit').appears();
    await shoot('welcome-no-keychain');
    await app.button('Continue without a key').click();
    await app.text('No chats yet').appears();
    await shoot('no-model');
    await app.send('Hello');
    await app.answered('key in Settings');
    await shoot('no-model-reply');
    for (const [page, sign] of [
      ['Model', /no keychain/],
      ['Keys', 'OpenAI'],
      ['Services', 'Using Photon'],
      ['Servers', 'No servers yet'],
      ['Permissions', 'No rules yet'],
      ['General', 'Folders'],
    ] as const) {
      await app.openSettings(page);
      await app.text(sign).appears();
      await shoot(`settings-${page.toLowerCase()}-empty`);
    }
  });

  test('damaged files', async () => {
    const machine = new Machine();
    for (const file of ['settings.toml', 'mcp.json', 'history.db']) {
      writeFileSync(join(machine.errandHome, file), 'not what it should be\n'.repeat(100));
    }
    const { app, shoot } = await studio(machine, theme);
    app.expectError('The settings have an error', 'The server list has an error');
    await app.text('No good backup was found').appears();
    await shoot('damaged-history');
    await app.button('Start afresh…').click();
    await app.answerNatively('agree');
    await app.sidebar.appears();
    await shoot('damaged');
    await app.openSettings('Servers');
    await app.role('alert').appears();
    await shoot('damaged-servers');
  });

  test('everyday use', async () => {
    const machine = new Machine();
    await Keychain.start(machine);
    const model = await ScriptedModel.start(machine);
    const { app, shoot } = await studio(machine, theme);
    app.expectError('The request was not understood', 'notes ended before it was ready');
    await shoot('welcome');
    await app.button('Use another provider').click();
    await app.field('Base URL').fill(`${model.url}\n`);
    await app.answerNatively('agree');
    await app.field('API key').fill(`${KEY}\n`);
    await app.text('The connection works.').appears();
    await shoot('settings-model');
    await app.closeSettings();
    await shoot('new-chat');

    await model.script({ text: CODE_ANSWER });
    await app.send('Rename my photos by date');
    await app.answered('adds the date again');
    await shoot('markdown');

    await app.button('New chat').click();
    await model.script({ reasoning: 'Short days.', text: 'Start with the north coast, where', after_release: '' });
    await app.send('Plan a week of walks');
    await app.conversation.shows('north coast');
    await shoot('streaming');
    await app.button('Stop').click();
    await app.button('Continue').appears();
    await shoot('stopped');
    await model.script({ status: 400, body: { error: { message: 'The request was not understood.' } } });
    await app.button('Continue').click();
    await app.button('Retry').appears();
    await shoot('failed');

    await app.button('New chat').click();
    await model.script(
      {
        reasoning: 'Add up the three costs, then save them.',
        calls: [
          { name: 'calculator', arguments: { expression: '2*189 + 4*124 + 5*70' } },
          { name: 'current_time', arguments: { timezone: 'Europe/Lisbon' } },
        ],
      },
      { calls: [createFile('lisbon', BUDGET)] },
      { text: TRIP_ANSWER },
    );
    await app.send(
      'Budget four nights in Lisbon for two and save it. Flights are €189 each, the hotel is €124 a night, and we spend about €70 a day.',
    );
    await app.approval.appears();
    await shoot('approval');
    await app.approval.button('For this chat').click();
    await app.answered('in your workspace');
    await app.call('Calculator').role('button').click();
    await app.composer.click();
    await shoot('chat');
    await app.call('Create file').role('button').click();
    await shoot('call-open');

    machine.writeServers({
      files: { command: 'node', args: [FILESYSTEM_SERVER, machine.workspace] },
      notes: awkwardServer('--fail'),
      archive: { ...awkwardServer(), disabled: true },
    });
    await app.openSettings('Servers');
    await app.role('region', 'files').shows('Ready');
    await app.role('region', 'notes').button('Log').click();
    await app.role('log').shows('fatal');
    await shoot('settings-servers');
    await app.choose('Edit', 'files');
    await shoot('server-dialog');
    await app.button('Cancel').click();
    await app.closeSettings();

    const info = { name: 'files__get_file_info', arguments: { path: 'lisbon.md' } };
    const remove = { name: 'delete_file', arguments: { path: '.', filename: 'lisbon.md' } };
    await model.script({ calls: [info, remove] }, { text: 'I left the file where it is.' });
    await app.send('Check the file, then delete it');
    await app.approval.role('switch').click();
    await shoot('approval-batch');
    await app.approval
      .role('group', /^Call 2/)
      .button('Deny')
      .click();
    await app.approval
      .role('group', /^The other/)
      .button('Allow once')
      .click();
    await app.answered('where it is');

    for (const [name, opener, sign] of [
      ['model-picker', /^Model:/, 'acme/swift-1'],
      ['tools-menu', 'Tools', 'Built in'],
      ['chat-menu', 'Actions for Plan a week of walks', 'Rename'],
    ] as const) {
      await app.button(opener).click();
      await app.text(sign).appears();
      await shoot(name);
      await app.driver.press(Key.escape);
    }

    await app.openSettings('Permissions');
    await app.role('group', 'Create file').appears();
    await shoot('settings-permissions');
    await app.openSettings('Keys');
    await app.role('group', 'OpenAI').button('Add key').click();
    await shoot('settings-keys');
  });
});

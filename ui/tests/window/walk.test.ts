import { expect, onTestFailed, test } from 'vitest';
import { App } from '../harness/app';
import { importLongChat, SHOWCASE } from '../harness/chats';
import { seedChats } from '../harness/history';
import { Machine } from '../harness/machine';
import { createFile, ScriptedModel, type Reply } from '../harness/model';
import { Random } from '../harness/random';
import { awkwardServer } from '../harness/servers';
import { localPresetsAt, writeSettings } from '../harness/settings';
import { Walker } from '../harness/walker';

const SEED = Number(process.env.ERRAND_SOAK_SEED ?? 1);
const LENGTH_MS = Number(process.env.ERRAND_SOAK_WALK_SECONDS ?? 40) * 1000;
const TIME_TO_FINISH_MS = 180_000;

// Controls are listed by name, which leaves out those that open a native dialog, a link or a connection.
const IN_CHAT =
  /^(Regenerate$|Edit and resend|Resend|Cancel|Fork from|(Previous|Next) version|Continue|Ask for a reply|Send now|(Edit|Remove) queued|Show (earlier|later)|Jump to|Find in chat|Close|Restore|Unarchive|Tools|Create file|Calculator)/;
const IN_MENU = /^(Rename|Pin|Unpin|Move to|Archive|Unarchive|Delete|Restore|New chat here|Name and)/;
const IN_DIALOG = /^(Rename|Move|Create|Save|Delete for good|Delete folder|Empty trash|Cancel)$/;
const IN_SETTINGS =
  /^(Add server|Built-in tools|(Add|Edit) instructions|Add key|Replace|Cancel|Actions for|Deny a tool)/;
const IN_LIBRARY = /^(Use|Review|Accept|Decline|Edit|Cancel|New|Try it|Actions for|Start from a template)\b/;

function replies(random: Random, amount: number): Reply[] {
  const kinds: ((index: number) => Reply)[] = [
    () => ({ text: 'A short answer.' }),
    () => ({ reasoning: 'Let me see.', text: SHOWCASE }),
    () => ({ text: 'A slow answer', after_release: ' ends here.' }),
    () => ({ text: 'Another slow answer', after_release: ' ends here.' }),
    () => ({ calls: [{ name: 'calculator', arguments: { expression: '6*7' } }] }),
    (index) => ({ calls: [createFile(`note-${index}`, 'x')] }),
  ];
  return Array.from({ length: amount }, (_, index) => random.pick(kinds)(index));
}

/** The keys that go with Ctrl, as the window lists them, without the one that quits. */
async function listShortcuts(app: App, walker: Walker): Promise<string[]> {
  await walker.shortcut('/');
  await app.dialog.shows('New chat');
  const keys = (await app.dialog.css('kbd').texts()).flatMap((text) => /^Ctrl\+([^Q])$/.exec(text)?.[1] ?? []);
  expect(keys).toContain('N');
  return keys;
}

function moves(walker: Walker, model: ScriptedModel, shortcuts: string[]): (() => Promise<unknown>)[] {
  const { random } = walker;
  const toChats = async () => {
    await walker.closeLayers();
    await walker.press(/^Back to chats/);
  };
  const open = () => walker.press(/./, 'nav .row > button');
  const send = () => walker.type('[aria-label=Message]', `${random.pick(['hi', 'more', 'why'])}\n`);
  const inChat = async () => {
    if (!(await walker.press(IN_CHAT, '[role=log], [role=search], aside, .foot > :not(.composer)'))) await open();
    await walker.press(IN_CHAT, 'main, aside');
  };
  const fromMenu = async (actions: RegExp) => {
    if (!(await walker.press(/^Actions for/, 'nav')) || !(await walker.press(actions))) return;
    await walker.type('[role=dialog] input:not([type])', 'ab');
    await walker.press(IN_DIALOG, '[role=dialog]');
  };
  const browse = async (screen: string, controls: RegExp) => {
    await walker.press(new RegExp(`^${screen}`), 'nav');
    for (let page = 0; page < 2; page++) {
      await walker.closeLayers();
      await walker.press(/^(?!Back)/, `nav[aria-label=${screen}]`);
      for (let control = 0; control < 3; control++) await walker.press(controls, 'main');
      await walker.type('[role=dialog] textarea, main input:not([type])', 'x');
    }
  };
  const inChats = [
    ...[open, open, open, send, send, send, send, inChat, inChat, inChat, inChat],
    () => send().then(() => walker.press(/^Stop$/)),
    () => send().then(open),
    () => walker.press(/^Stop$/),
    () => walker.press(/^(Allow once|Deny)$/),
    () => walker.press(/^New chat/, 'nav'),
    () => walker.press(/^(Archive|Trash|All chats)$/, 'nav'),
    () => walker.press(/^All chats$/),
    () => walker.press(/^(Undo|Dismiss)$/, '.toasts'),
    () => walker.press(/^Edit and resend/).then(() => walker.type('[aria-label="Edited message"]', 'x')),
    async () => {
      await walker.shortcut('F');
      // What is found may be in another branch, which can't be shown while a reply runs.
      walker.excuseBusy();
      await walker.type('[role=search] input', random.pick(['caf', 'ans']));
      await walker.press(/^(Previous|Next) match/);
    },
    async () => {
      await walker.shortcut('K');
      await walker.type('[role=combobox]', random.pick(['caf', 'ans', 'wal']));
      walker.excuseBusy();
      await walker.press(/^(?!Import|Export)/, '[role=option]');
    },
    () => fromMenu(IN_MENU),
    () => fromMenu(IN_MENU),
    () => fromMenu(/^Delete/),
    () => browse('Settings', IN_SETTINGS),
    () => browse('Library', IN_LIBRARY),
  ];
  return [
    ...inChats.map((move) => () => toChats().then(move)),
    // These come wherever the move before has left off.
    ...shortcuts.map((key) => () => walker.shortcut(key)),
    () => walker.escape(),
    () => model.release().then(() => walker.did('let the slow replies end')),
  ];
}

test('a random walk through the whole window meets no error', { timeout: LENGTH_MS + TIME_TO_FINISH_MS }, async () => {
  const machine = new Machine();
  const model = await ScriptedModel.serve(machine);
  writeSettings(machine, `model_titles = false\n${localPresetsAt(model.url)}`);
  machine.writeServers({ awkward: awkwardServer() });
  await importLongChat(machine, 160);
  const titles = ['Apples', 'Bananas', 'Cherries', 'Dates'];
  await seedChats(
    machine,
    titles.map((title) => ({ title, messages: [`${title}?`, 'An answer.'] })),
  );
  const app = await App.open(machine);
  const random = new Random(SEED);
  const walker = new Walker(app, random);
  onTestFailed(() => console.error(`The walk with ERRAND_SOAK_SEED=${SEED}:\n${walker.steps.join('\n')}`));
  await model.script({ when: 'Still there?', text: 'Still here.' });
  const all = moves(walker, model, await listShortcuts(app, walker));

  // Each round makes every move, so even a slow machine leaves none out.
  const end = Date.now() + LENGTH_MS;
  do {
    await model.script(...replies(random, all.length));
    for (const move of random.shuffled(all)) await move();
  } while (Date.now() < end);

  await walker.closeLayers();
  await walker.shortcut('0');
  await walker.shortcut('N');
  await app.send('Still there?');
  await app.answered('Still here.');
});

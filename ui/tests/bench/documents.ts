import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect } from 'vitest';
import { Machine, program } from '../harness/machine';
import { Processes, startTimed } from './processes';
import { Prose, VOCABULARY } from './prose';
import { alternate } from './statistics';
import { relative, type Figure } from './table';

const DOCUMENTS = 5_000;
const ROWS = 200_000;
const SQL = "SELECT strftime('%Y-%m', date), category, round(sum(amount), 2) FROM data GROUP BY 1, 2";

function machineWithWorkspace(): Machine {
  const machine = new Machine();
  mkdirSync(machine.workspace, { recursive: true });
  return machine;
}

/** How long a command takes. Its output must hold `expected`. */
async function timeOf(machine: Machine, command: string[], expected: string): Promise<number> {
  const { startedAt, finish } = await startTimed(machine, command);
  const { output, endedAt } = await finish();
  expect(output.includes(expected), `${command.join(' ')} gave no ${expected}`).toBe(true);
  return endedAt - startedAt;
}

function toolCall(name: string, values: object): string[] {
  return [program('errand'), 'tools', 'call', name, JSON.stringify(values)];
}

function tenfold(small: number, large: number): Figure {
  return { label: 'ten times the input', ...relative(large, 'ms', 12, { 'a tenth of it': small }) };
}

/** Calls tools in a toolbox that keeps running, as the window does. */
async function toolbox(machine: Machine): Promise<(name: string, values: object) => Promise<string>> {
  const server = machine.start(program('errand'), ['mcp']);
  const answers = createInterface(server.stdout)[Symbol.asyncIterator]();
  let id = 0;
  async function ask(method: string, params: object): Promise<string> {
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params })}\n`);
    const answer = String((await answers.next()).value);
    expect(answer).not.toMatch(/"isError":true|"error":\{/);
    return answer;
  }
  const clientInfo = { name: 'bench', version: '1' };
  await ask('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  server.stdin.write('{"jsonrpc":"2.0","method":"notifications/initialized"}\n');
  return (name, values) => ask('tools/call', { name, arguments: values });
}

export async function pdfText(): Promise<Figure[]> {
  const machine = machineWithWorkspace();
  const prose = new Prose(1);
  for (const pages of [2, 30, 300]) {
    const file = join(machine.workspace, `${pages}.txt`);
    writeFileSync(file, Array.from({ length: pages * 8 }, () => prose.words(60)).join('.\n\n') + ' theend');
    await machine.output('soffice', ['--headless', '--convert-to', 'pdf', '--outdir', machine.workspace, file]);
  }
  const request = Buffer.from('{"name":"a.pdf","options":{"pictures":"None"}}\n');
  function contenders(pages: number) {
    const pdf = join(machine.workspace, `${pages}.pdf`);
    writeFileSync(`${pdf}.request`, Buffer.concat([request, readFileSync(pdf)]));
    const redirected = (script: string, ...args: string[]) => ['/bin/sh', '-c', script, ...args];
    const reader = redirected('exec "$0" document-reader <"$1.request"', program('errand'), pdf);
    return alternate(7, {
      reader: () => timeOf(machine, reader, 'theend'),
      pdftotext: () => timeOf(machine, redirected('exec pdftotext - - <"$0"', pdf), 'theend'),
      whole: () => timeOf(machine, toolCall('read_file', { path: pdf }), '[Page 1]'),
    });
  }
  const [short, medium, long] = [await contenders(2), await contenders(30), await contenders(300)];
  const against = (label: string, value: number, pdftotext: number) => ({
    label,
    ...relative(value, 'ms', 1, { '`pdftotext`': pdftotext }),
  });
  return [
    against('2 pages', short.reader, short.pdftotext),
    against('300 pages', long.reader, long.pdftotext),
    against('2 pages, all of `errand tools call`', short.whole, short.pdftotext),
    against('300 pages, likewise', long.whole, long.pdftotext),
    tenfold(medium.whole, long.whole),
  ];
}

export async function fileSearch(): Promise<Figure[]> {
  const machine = machineWithWorkspace();
  const [call, prose, plain] = [await toolbox(machine), new Prose(2), join(machine.root, 'plain')];
  for (let number = 0; number < DOCUMENTS; number++) {
    const content = Array.from({ length: 20 }, () => prose.words(60)).join('.\n\n');
    const folder = String(number % 10);
    await call('create_file', { path: `${folder}/${number}.${number % 100 < 10 ? 'pdf' : 'docx'}`, content });
    mkdirSync(join(plain, folder), { recursive: true });
    writeFileSync(join(plain, folder, `${number}.txt`), content);
  }
  async function search(query: string, path = '') {
    const startedAt = performance.now();
    const answer = await call('search_files', { query, path });
    const time = performance.now() - startedAt;
    expect(answer).toContain(`"searched":${path ? readdirSync(join(plain, path)).length : DOCUMENTS}`);
    expect(answer).toContain('Matches for');
    return time;
  }
  const [tenth, rest] = [await search('the', '0'), await search('the')];
  // From a word that most documents have to one that a few dozen have.
  const words = Array.from({ length: 21 }, (_, run) => VOCABULARY[Math.round(100 * 1.28 ** run)] ?? '');
  const [ours, theirs] = [words.values(), words.values()];
  const { Errand, rg } = await alternate(words.length, {
    Errand: () => search(ours.next().value ?? ''),
    rg: () => timeOf(machine, ['rg', '-i', '-n', theirs.next().value ?? '', plain], '.txt:'),
  });
  return [
    { label: 'warm', ...relative(Errand, 'ms', 1, { '`rg`': rg }) },
    { label: 'the same', value: Errand, unit: 'ms', baseline: '', limit: 100 },
    { ...tenfold(tenth, tenth + rest), label: 'the first pass' },
  ];
}

export async function queryTable(): Promise<Figure[]> {
  const machine = machineWithWorkspace();
  const prose = new Prose(3);
  const two = (number: number) => String(number).padStart(2, '0');
  const row = () =>
    `2026-${two(1 + prose.below(12))}-${two(1 + prose.below(28))},${prose.words(4)},kind${prose.below(12)},` +
    `-${prose.below(500)}.${two(prose.below(100))}\n`;
  const file = (rows: number) => join(machine.workspace, `${rows}.csv`);
  for (const rows of [ROWS / 10, ROWS]) {
    writeFileSync(file(rows), `date,payee,category,amount\n${Array.from({ length: rows }, row).join('')}`);
  }
  const shell = ['sqlite3', '-separator', ' | ', ':memory:', `.import --csv ${file(ROWS)} data`, SQL];
  const [expected = ''] = (await machine.output('sqlite3', shell.slice(1))).split('\n');
  const ours = (rows: number) => toolCall('query_table', { path: file(rows), sql: SQL });
  const { Errand, tenth, sqlite3 } = await alternate(7, {
    Errand: () => timeOf(machine, ours(ROWS), expected),
    tenth: () => timeOf(machine, ours(ROWS / 10), '144 rows'),
    sqlite3: () => timeOf(machine, shell, expected),
  });
  const processes = new Processes();
  let peak = 0;
  const sampler = setInterval(() => (peak = Math.max(peak, processes.memory())), 5);
  await timeOf(machine, ours(ROWS), expected).finally(() => clearInterval(sampler));
  return [
    relative(Errand, 'ms', 2, { '`sqlite3`': sqlite3 }),
    { label: 'peak memory', value: peak, unit: 'MiB', baseline: '', limit: 200 },
    tenfold(tenth, Errand),
  ];
}

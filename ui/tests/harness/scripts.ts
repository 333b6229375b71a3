import { join } from 'node:path';
import type { App } from './app';
import type { Locator } from './locator';
import type { Machine } from './machine';
import { Key } from './webdriver';

const takes = (name: string) => ({ type: 'object', properties: { [name]: { type: 'string' } }, required: [name] });

export const SENTIMENT = {
  name: 'sentiment',
  description: 'Tell whether a text is positive, negative or neutral.',
  input_schema: takes('text'),
  code: `const found = (words) => args.text.match(words)?.length ?? 0;
const score = found(/good|great|love/gi) - found(/bad|poor|hate/gi);
console.log('score', score);
return { mood: score > 0 ? 'positive' : score < 0 ? 'negative' : 'neutral' };`,
};

export const ENTITIES = {
  name: 'entities',
  description: 'Pull the amounts out of each message.',
  on: ['user_message'],
  code: `const amounts = signal.text.match(/\\$\\d+/g);
return amounts ? emit({ context: 'Amounts: ' + amounts.join(' ') }) : skip();`,
};

export const MOOD_REPORT = {
  name: 'mood_report',
  description: 'Search for a topic, and sum up the mood of the results.',
  input_schema: takes('topic'),
  steps: [
    { id: 'search', type: 'tool', tool: 'web_search', args: { query: '$.input.topic' }, retry: 1 },
    {
      id: 'each',
      type: 'loop',
      over: '$.steps.search.results',
      limit: 2,
      steps: [{ id: 'judge', type: 'tool', tool: 'sentiment', args: { text: 'Great: {{ $.item.title }}' } }],
    },
    { id: 'sum', type: 'transform', code: "return $.steps.each.filter(({ mood }) => mood === 'positive').length;" },
    {
      id: 'tell',
      type: 'notify',
      title: 'Mood on {{ $.input.topic }}',
      text: '{{ $.steps.sum }} results are positive.',
    },
  ],
};

export function dailyReport(at: string) {
  const args = { path: '.', filename: 'report-{{ $.date }}', extension: 'md', content: 'Report of {{ $.date }}' };
  return {
    name: 'daily_report',
    description: 'Write a dated report.',
    schedule: { every: 'day', at },
    steps: [
      { id: 'write', type: 'tool', tool: 'create_file', args },
      { id: 'tell', type: 'notify', to: 'library', title: 'Report of {{ $.date }}', text: 'It is written.' },
    ],
  };
}

export function scriptFile(machine: Machine, name: string): string {
  return join(machine.errandHome, 'scripts', name);
}

export async function openLibrary(app: App, page = 'All scripts'): Promise<void> {
  const pages = app.role('navigation', 'Library');
  if ((await pages.texts()).length === 0) await app.sidebar.button('Library').click();
  await pages.button(page).click();
}

/** Types over all that a code editor holds. It is in a shadow root, where no query reaches. */
export async function retype(field: Locator, text: string): Promise<void> {
  await field.css('.editor').click();
  await field.driver.press(Key.control, 'a');
  for (const key of text) await field.driver.press(key);
}

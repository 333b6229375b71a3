import { clearMocks, mockIPC } from '@tauri-apps/api/mocks';
import { cleanup, fireEvent, render, screen } from '@testing-library/svelte';
import { afterEach, expect, test, vi } from 'vitest';
import type { Message, ProviderView, Usage } from '../../src/api/bindings';
import { countdown, replyFigures } from '../../src/chat/figures';
import Reply from '../../src/chat/Reply.svelte';
import { toForm, toSettings } from '../../src/models/model-form';
import Welcome from '../../src/welcome/Welcome.svelte';

const problem = { code: 'quota' as const, message: 'Slow down.', fix: 'Wait.' };
const provider = {
  id: 'nvidia',
  name: 'NVIDIA NIM',
  key: 'NVIDIA_API_KEY',
  key_pattern: '',
  is_set_up: false,
} as ProviderView;

afterEach(() => {
  cleanup();
  clearMocks();
});

test('the first screen says when no local server answers, and sets up one that does', async () => {
  Element.prototype.scrollIntoView = vi.fn();
  const ollama = { provider: 'ollama', name: 'Ollama', base_url: 'http://127.0.0.1:5/v1', models: ['qwen3'] };
  const searches = [[], [ollama]];
  const changes: unknown[] = [];
  mockIPC((_, payload) => {
    const { command, args } = payload as { command: string; args: unknown };
    if (command === 'list_keys') return { keys: [], keychain_problem: null };
    if (command === 'list_providers') return [];
    if (command === 'local_status') return { models: [], server: null, download: null };
    if (command === 'find_local_servers') return searches.shift();
    changes.push([command, args]);
    return command === 'add_provider' ? 'ollama' : null;
  });
  const ondone = vi.fn();
  render(Welcome, { provider, ondone });

  await fireEvent.click(screen.getByRole('button', { name: 'Look for a local server' }));
  await screen.findByText('No model server answered on this computer.');
  await fireEvent.click(screen.getByRole('button', { name: 'Look again' }));
  await fireEvent.click(await screen.findByRole('button', { name: 'Use this server' }));
  await vi.waitFor(() => expect(ondone).toHaveBeenCalledOnce());
  expect(changes).toEqual([
    ['add_provider', { name: 'ollama', url: ollama.base_url }],
    ['set_default_model', { provider: 'ollama', model: null }],
    ['finish_setup', {}],
  ]);
});

test('a reply shows its notices and that it is summarising, and hides empty reasoning', () => {
  const parts = [
    { type: 'reasoning', text: '', field: 'anthropic', duration_ms: 0, details: [{ signature: 'c2lnbmVk' }] },
    { type: 'reasoning', text: ' ', field: null, duration_ms: 5 },
    { type: 'notice', text: 'This model has no tools.' },
  ];
  const message = { status: 'running', parts, model: 'm', usage: null } as Message;
  render(Reply, { message, delay: { reason: 'summary' } });
  expect(screen.getByRole('article').textContent).toMatch(/^\s*This model has no tools\.\s*Summarising older/);
});

test('a failed reply offers no way on until its chat is free', async () => {
  const message = { status: 'running', parts: [{ type: 'problem', ...problem }], model: 'm', usage: null } as Message;
  const { rerender } = render(Reply, { message, onresume: vi.fn(), ondirect: vi.fn() });
  const waysOn = () => screen.queryAllByRole('button', { name: /Retry|Use direct mode/ });
  expect(screen.getByRole('alert').textContent).toContain('Slow down.');
  expect(waysOn()).toHaveLength(0);
  await rerender({ onrepeat: vi.fn() });
  expect(waysOn()).toHaveLength(2);
});

test('a countdown rounds up, and never goes below zero', () => {
  const retry = { number: 2, limit: 10, at: 100_000, problem };
  expect([0, 96_500, 100_001].map((now) => countdown(retry, now))).toEqual([
    'Retry 2 of 10 in 1 min 40 s',
    'Retry 2 of 10 in 4 s',
    'Retry 2 of 10 is under way',
  ]);
});

test("a reply's figures say when they are estimates, and give no speed for a burst", () => {
  const usage = { output_tokens: 90, writing_ms: 2000, is_estimate: false } as Usage;
  expect(replyFigures(usage)).toEqual(['90 tokens', '45 tokens/s']);
  expect(replyFigures({ ...usage, is_estimate: true })).toEqual(['about 90 tokens', 'about 45 tokens/s']);
  expect(replyFigures({ ...usage, writing_ms: 0 })).toEqual(['90 tokens']);
  expect(replyFigures({ ...usage, output_tokens: 0 })).toEqual([]);
});

test("a model's settings survive the form, which refuses what it can't read", () => {
  const settings = { thinking: false, temperature: 0, output_limit: null, context_size: 8192, extra: { a: [1] } };
  const form = toForm(settings);
  expect(toSettings(form)).toEqual(settings);
  expect(toSettings({ ...form, temperature: '0,7', contextSize: '1,048,576', extra: ' ' })).toMatchObject({
    temperature: 0.7,
    context_size: 1_048_576,
    extra: {},
  });
  expect(() => toSettings({ ...form, temperature: 'warm' })).toThrow('not a number');
  expect(() => toSettings({ ...form, outputLimit: '1.5' })).toThrow('not a whole number');
  expect(() => toSettings({ ...form, extra: '[1]' })).toThrow('not a JSON object');
});

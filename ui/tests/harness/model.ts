import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { expect } from 'vitest';
import { firstLine, program, stop, type Machine } from './machine';

export const KEY = 'nvapi-window-test-5f2c81d9e07b4a36';

/** The test kit's `Reply`. */
export interface Reply {
  when?: string;
  aside?: 'title' | 'summary';
  reasoning?: string;
  text?: string;
  after_release?: string;
  calls?: Call[];
  finish_reason?: string;
  broken?: boolean;
  status?: number;
  headers?: Record<string, string>;
  body?: unknown;
}

export interface Call {
  name: string;
  arguments: object;
}

interface ChatRequest {
  [field: string]: unknown;
  model: string;
  messages: { role: string; content: string | null }[];
}

export function createFile(filename: string, content: string): Call {
  return { name: 'create_file', arguments: { path: '.', filename, extension: 'md', content } };
}

/** The test kit's model server, which wants `KEY` and refuses what a real one would. */
export class ScriptedModel {
  private constructor(
    readonly url: string,
    private readonly service: ChildProcessWithoutNullStreams,
  ) {}

  static async start(machine: Machine, key: string | null = KEY): Promise<ScriptedModel> {
    const service = machine.start(program('examples/errand-testkit'), ['model', ...(key ? ['--key', key] : [])]);
    return new ScriptedModel(await firstLine(service), service);
  }

  /** Starts one, and makes it the machine's model through the environment. */
  static async serve(machine: Machine): Promise<ScriptedModel> {
    const model = await ScriptedModel.start(machine);
    Object.assign(machine.env, { NVIDIA_API_BASE: model.url, NVIDIA_API_KEY: KEY });
    return model;
  }

  async script(...replies: Reply[]): Promise<void> {
    await this.#call('/script', replies);
  }

  /** Lets the replies that wait before their `after_release` go on. */
  async release(): Promise<void> {
    await this.#call('/release', {});
  }

  /** Any other model gets a 404. */
  async offer(...models: string[]): Promise<void> {
    await this.#call('/offer', models);
  }

  /** Refuses a request that needs more tokens than this. */
  async limitContext(tokens: number): Promise<void> {
    await this.#call('/context', tokens);
  }

  /** The requests for titles and summaries, which `lastRequest` leaves out. */
  async asides(): Promise<ChatRequest[]> {
    return JSON.parse(await this.#call('/asides')) as ChatRequest[];
  }

  async lastRequest(): Promise<ChatRequest | undefined> {
    return (JSON.parse(await this.#call('/requests')) as ChatRequest[]).at(-1);
  }

  /** The contents of the latest request's messages with this role. */
  async heard(role: string): Promise<(string | null)[]> {
    const messages = (await this.lastRequest())?.messages ?? [];
    return messages.filter((message) => message.role === role).map(({ content }) => content);
  }

  stop(): Promise<void> {
    return stop(this.service);
  }

  async #call(path: string, body?: object | number): Promise<string> {
    const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
    const response = await fetch(new URL(path, this.url), body === undefined ? {} : post);
    const answer = await response.text();
    expect(response.status, answer).toBe(200);
    return answer;
  }
}

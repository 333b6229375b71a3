import { SvelteMap } from 'svelte/reactivity';
import type { Answer, Delay, Event, Message, Problem, Progress, Question } from '../api/bindings';
import { request, toProblem } from '../api/client';
import { Options } from '../composer/options.svelte';
import { applyUpdate } from './message';

export type ChatEvent = Extract<Event, { chat: string }>;

/** The open chat: a snapshot from Rust, kept current by events. */
export class Conversation {
  readonly id: string;
  readonly options: Options;
  messages = $state<Message[]>([]);
  questions = $state.raw<Question[]>([]);
  /** What holds up the running reply, besides questions. */
  delay = $state.raw<Delay | null>(null);
  problem = $state.raw<Problem | null>(null);
  /** How far the running reply's calls have come, by their ids. No snapshot holds it. */
  readonly progress = new SvelteMap<string, Progress>();

  /** That of the last update applied, while this program runs the reply. */
  #revision = $state<number | null>(null);
  /** The events that came while a snapshot was on its way. */
  #backlog: ChatEvent[] | null = null;

  constructor(id: string, options = new Options(id)) {
    this.id = id;
    this.options = options;
  }

  get runningHere(): boolean {
    return this.#revision !== null;
  }

  get runningElsewhere(): boolean {
    return !this.runningHere && this.messages.at(-1)?.status === 'running';
  }

  readonly load = async (): Promise<void> => {
    const backlog = [...(this.#backlog ?? [])];
    this.#backlog = backlog;
    try {
      const { messages, revision, questions, delay, options } = await request('open_chat', { chat: this.id });
      if (this.#backlog !== backlog) return;
      this.messages = messages;
      this.#revision = revision;
      this.questions = questions;
      this.delay = delay;
      this.options.adopt(options);
      this.problem = null;
    } catch (error) {
      if (this.#backlog !== backlog) return;
      this.problem = toProblem(error);
    }
    this.#backlog = null;
    if (!this.problem) backlog.forEach((event) => this.receive(event));
  };

  async answer(question: string, answer: Answer): Promise<void> {
    await request('answer', { chat: this.id, question, answer });
  }

  /** Runs a lookup again, and puts the new call in the old one's place. */
  async repeat(call: string): Promise<void> {
    const repeated = await request('repeat_call', { chat: this.id, call });
    for (const { parts } of this.messages) {
      const index = parts.findIndex((part) => part.type === 'tool_call' && part.id === call);
      if (index >= 0) parts[index] = { type: 'tool_call', ...repeated };
    }
  }

  /** An event may be older than the snapshot, so each is safe to hear twice. */
  receive(event: ChatEvent): void {
    if (this.#backlog) {
      this.#backlog.push(event);
      return;
    }
    switch (event.type) {
      case 'started':
        this.#start(event.messages);
        break;
      case 'question':
        if (this.questions.every(({ id }) => id !== event.question.id)) {
          this.questions = [...this.questions, event.question];
        }
        break;
      case 'answered':
        this.questions = this.questions.filter(({ id }) => id !== event.question);
        break;
      case 'finished':
        this.#finish(event.message);
        break;
      case 'progress': {
        const reply = this.messages.at(-1);
        const part = reply?.id === event.message ? reply.parts[event.index] : undefined;
        if (part?.type === 'tool_call') this.progress.set(part.id, event.progress);
        break;
      }
      default: {
        const reply = this.messages.at(-1);
        if (reply?.id === event.message && this.#revision !== null && event.revision > this.#revision) {
          if (event.type === 'delay') this.delay = event.delay;
          else applyUpdate(reply, event);
          this.#revision = event.revision;
        }
      }
    }
  }

  #start(added: Message[]) {
    const parent = added[0]?.parent ?? null;
    const kept = this.messages.findIndex(({ id }) => id === parent) + 1;
    if (parent !== null && kept === 0) {
      // Another program has added messages that this copy lacks.
      void this.load();
      return;
    }
    this.messages.splice(kept, Infinity, ...added);
    this.#revision = 0;
    this.delay = null;
  }

  #finish(reply: Message) {
    if (this.messages.at(-1)?.id !== reply.id) return;
    this.messages.splice(-1, 1, reply);
    this.#revision = null;
    this.questions = [];
    this.delay = null;
    this.progress.clear();
  }
}

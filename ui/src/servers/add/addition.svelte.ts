import type { ImportedServer, ServerSource } from '../../api/bindings';
import { request } from '../../api/client';
import { Task } from '../../shared/loading/task.svelte';
import { Keeping } from '../keeping.svelte';

/** An entry of a preview, with what the user has made of it. */
export class Candidate {
  server: ImportedServer;
  name: string;
  chosen: boolean;
  /** By placeholder's variable. */
  readonly values: Record<string, string>;
  /** Whether a value is secret, by its label, where the user has said so. */
  readonly secrets: Record<string, boolean> = $state({});

  constructor(server: ImportedServer) {
    this.server = $state.raw(server);
    this.name = $state(server.name);
    this.chosen = $state(server.outcome === 'new');
    this.values = $state(Object.fromEntries(server.placeholders.map(({ variable }) => [variable, ''])));
  }

  get canBeAdded(): boolean {
    return this.server.outcome === 'new' || this.server.outcome === 'skipped';
  }

  /** Its name is taken, and has not been changed yet. */
  get clashes(): boolean {
    return this.server.outcome === 'skipped' && this.name.trim() === this.server.name;
  }

  readonly choose = (chosen: boolean): void => {
    this.chosen = chosen;
  };

  readonly rename = (name: string): void => {
    this.name = name;
    this.chosen = !this.clashes;
  };

  readonly mark = (label: string, isSecret: boolean): void => {
    this.secrets[label] = isSecret;
  };

  readonly fill = (variable: string, value: string): void => {
    this.values[variable] = value;
  };
}

/** The way from a pasted text or a file, through its preview, to the report of what was added. */
export class Addition {
  readonly task = new Task();
  readonly keeping = new Keeping();
  preview = $state.raw<{ source: ServerSource; candidates: Candidate[] } | null>(null);
  report = $state.raw<ImportedServer[] | null>(null);

  get chosen(): Candidate[] {
    return this.preview?.candidates.filter(({ chosen }) => chosen) ?? [];
  }

  /** No source means that the user picked none. */
  read(pick: () => ServerSource | Promise<ServerSource | null>): void {
    void this.task.run(async () => {
      const source = await pick();
      if (!source) return;
      const servers = await request('preview_servers', { source });
      this.preview = { source, candidates: servers.map((server) => new Candidate(server)) };
    });
  }

  add(): void {
    const { preview, chosen } = this;
    if (!preview || chosen.length === 0) return;
    const { source, candidates } = preview;
    const choices = chosen.map((one) => ({
      index: candidates.indexOf(one),
      name: one.name,
      values: one.values,
      secrets: one.secrets,
    }));
    void this.task.run(async () => {
      const report = await this.keeping.store((keep) => request('add_servers', { source, choices, keep }));
      report.forEach((server, position) => {
        const candidate = chosen[position];
        if (!candidate || server.outcome === 'failed') return;
        candidate.server = server;
        candidate.chosen = false;
      });
      this.report = report;
    });
  }

  readonly back = (): void => {
    this.task.problem = null;
    if (this.report) this.report = null;
    else this.preview = null;
  };
}

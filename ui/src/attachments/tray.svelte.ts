import type { Attachment, Problem } from '../api/bindings';
import { toProblem } from '../api/client';
import { readAttachments } from './files';

interface TrayItem {
  name: string;
  /** None while it is being read. */
  attachment?: Attachment;
}

interface Refusal {
  problem: Problem;
  retry?: () => void;
}

/** What is attached to a message that is not yet sent, and what could not be. */
export class Tray {
  items = $state.raw<TrayItem[]>([]);
  refusals = $state.raw<Refusal[]>([]);

  get isEmpty(): boolean {
    return this.items.length + this.refusals.length === 0;
  }

  get busy(): boolean {
    return this.items.some(({ attachment }) => !attachment);
  }

  get attachments(): Attachment[] {
    return this.items.flatMap(({ attachment }) => attachment ?? []);
  }

  add(attachments: Attachment[], problems: Problem[] = []): void {
    this.items = [...this.items, ...attachments.map(toItem)];
    this.refusals = [...this.refusals, ...problems.map((problem) => ({ problem }))];
  }

  addFiles(files: File[]): void {
    for (const file of files) void this.load(file.name, () => readAttachments(file));
  }

  /** Holds a place until the attachments arrive. If that was removed meanwhile, nothing more is heard of them. */
  async load(name: string, read: () => Promise<Attachment[]>): Promise<void> {
    const place: TrayItem = { name };
    this.items = [...this.items, place];
    try {
      const arrived = (await read()).map(toItem);
      this.items = this.items.flatMap((item) => (item === place ? arrived : item));
    } catch (error) {
      if (!this.items.includes(place)) return;
      this.remove([place]);
      const refusal: Refusal = { problem: toProblem(error) };
      if (refusal.problem.code !== 'invalid') {
        refusal.retry = () => {
          this.dismiss([refusal]);
          void this.load(name, read);
        };
      }
      this.refusals = [...this.refusals, refusal];
    }
  }

  remove(items: TrayItem[]): void {
    this.items = this.items.filter((item) => !items.includes(item));
  }

  dismiss(refusals: Refusal[]): void {
    this.refusals = this.refusals.filter((refusal) => !refusals.includes(refusal));
  }
}

function toItem(attachment: Attachment): TrayItem {
  return { name: attachment.name, attachment };
}

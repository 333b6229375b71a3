import type { JobKind, JobView } from '../api/bindings';
import { withLocalClock } from '../cards/wall-clock';
import { Bell, Repeat, Workflow, type Icon } from '../shared/icons';

export const KINDS: Record<JobKind, { name: string; icon: Icon }> = {
  reminder: { name: 'Reminder', icon: Bell },
  routine: { name: 'Routine', icon: Repeat },
  flow: { name: 'Flow', icon: Workflow },
};

/** The job that a card was drawn for. An imported card's id may be another job's here, so more has to match. */
export function findLive(stored: JobView, jobs: JobView[]): JobView | undefined {
  const akin = jobs.filter(({ kind, chat }) => kind === stored.kind && chat === stored.chat);
  // One that was set again has a new id.
  return akin.find(({ id }) => id === stored.id) ?? akin.find(({ id, text }) => id > stored.id && text === stored.text);
}

/** "Fri 5 Mar at 09:00", in the style in which Rust spells the schedule beside it. */
export function dayAndTime(time: number | string): string {
  const date = new Date(time);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : 'numeric';
  const day = date.toLocaleDateString('en-GB', { weekday: 'short', day: 'numeric', month: 'short', year });
  return `${day.replace(',', '')} at ${withLocalClock(date.toTimeString().slice(0, 5))}`;
}

/** Its schedule, and its next time where the schedule doesn't say that. */
export function timing({ when, at, repeat }: JobView): string {
  const schedule = withLocalClock(when);
  if (at === null) return schedule;
  if (repeat !== 'never') return `${schedule} · next ${dayAndTime(at)}`;
  const isSnoozed = !when.endsWith(at.slice(11, 16)) || !when.includes(` ${Number(at.slice(8, 10))} `);
  return isSnoozed ? `Snoozed until ${dayAndTime(at)}` : schedule;
}

/** Its next time as the form shows it, and as `at` takes it. */
export function localTime({ at }: JobView): string {
  return at?.slice(0, 16).replace('T', ' ') ?? '';
}

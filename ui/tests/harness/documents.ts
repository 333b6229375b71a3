import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { App } from './app';
import type { Machine } from './machine';
import type { Call, ScriptedModel } from './model';

/** Three pages, of which only the second has the word "notice". */
export const LEASE = [
  '# Lease\n\nThe flat at 12 Harbour Street is let to the tenant from 1 May 2025.',
  '## Ending the lease\n\nThe lease ends on 30 April 2027. The tenant must give three months of notice in writing.',
  '## Deposit\n\nThe deposit is returned within thirty days.',
].join('\n\n<!-- pagebreak -->\n\n');

export const LETTER = `# Ending my lease

Dear Sir or Madam,

I am leaving **12 Harbour Street** on 30 April 2027.

| Item | Amount |
|---|--:|
| Deposit | 1,900 |
| Last rent | 950 |

Yours sincerely,
The tenant
`;

export function createDocument(path: string, content: string): Call {
  return { name: 'create_file', arguments: { path, content } };
}

/** Six months in which Rent totals 5700, Food 1328.25 and Travel 210. */
export function writeBankExport(machine: Machine): void {
  const rows = [1, 2, 3, 4, 5, 6].flatMap((month) => [
    `2026-0${month}-01,Rent,950`,
    `2026-0${month}-14,Food,${month * 63.25}`,
    `2026-0${month}-20,Travel,${70 - month * 10}`,
  ]);
  writeFileSync(join(machine.workspace, 'bank.csv'), ['Date,Category,Amount', ...rows, ''].join('\n'));
}

/** Has the model make these calls, allows them if they ask, and waits for the end of the turn. */
export async function runCalls(app: App, model: ScriptedModel, request: string, ...calls: Call[]): Promise<void> {
  const answer = `Done: ${request}.`;
  await model.script({ calls }, { text: answer });
  await app.send(request);
  if (calls.some(({ name }) => name === 'create_file')) {
    await app.approval
      .role('group', /^(Answer|Both calls|All \d+ calls)$/)
      .button('Allow once')
      .click();
  }
  await app.answered(answer);
}

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Message } from '../../src/api/bindings';
import type { Machine } from './machine';

const START = Date.UTC(2025, 0, 1);

/** A reply with a little of all that Markdown can show. */
export const SHOWCASE = `| Item | Cost |
|---|--:|
| Leeks | 3 |

- [x] Shop
- [ ] Cook

It rose from $3bn to $5bn, or $10-$20 each, says awk '{print $1}', and $6 \\times 7$ is \\(42\\).

$$
\\int_0^1 x^2 \\, dx = \\frac{1}{3}
$$

\`\`\`python
print("soup")
\`\`\`

مرحبا بالعالم، هذا نص عربي.
`;

/**
 * Imports the chat "Long", of "Question 1", "Answer 1" and so on. Answers 3 and 150 mention a café,
 * and so does another version of answer 2, which alone mentions a walrus.
 */
export async function importLongChat(machine: Machine, turns: number): Promise<void> {
  const message = (id: number, parent: number | null, role: Message['role'], text: string): Message => ({
    id,
    parent,
    role,
    status: 'done',
    parts: [{ type: 'text', text }],
    model: null,
    usage: null,
    created_at: START + id * 1000,
  });
  const messages = Array.from({ length: turns }, (_, index) => {
    const [turn, id] = [index + 1, (index + 1) * 10];
    return [
      message(id, index === 0 ? null : id - 9, 'user', `Question ${turn}`),
      message(id + 1, id, 'assistant', `Answer ${turn}${[3, 150].includes(turn) ? ' at the Café' : ''}.`),
      ...(turn === 2 ? [message(id + 2, id, 'assistant', 'A walrus at the café.')] : []),
    ];
  }).flat();
  const chat = {
    id: 'long',
    title: 'Long',
    created_at: START,
    updated_at: START,
    folder: null,
    pinned: false,
    archived: false,
    trashed: false,
    options: { instructions: '', servers_off: [], tools_off: [], handlers_off: [] },
    leaf: messages.at(-1)?.id,
    messages,
  };
  const file = join(machine.root, 'long.json');
  writeFileSync(file, JSON.stringify({ format: 'errand-history', version: 1, folders: [], chats: [chat] }));
  await machine.errand(['history', 'import', file]);
}

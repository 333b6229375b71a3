const message = { status: 'done', model: null, usage: null, created_at: 1_700_000_000_000 };
const call = {
  type: 'tool_call',
  id: 'call00001',
  round: 0,
  name: 'roll_die',
  title: 'Roll die',
  arguments: { sides: 6 },
  state: 'done',
  result: { content: [{ type: 'text', text: 'The die shows 4.' }], structured: { card: 'roll' }, is_error: false },
};

/** An export with a card and a part that this version doesn't know. */
export const newerHistory = {
  format: 'errand-history',
  version: 1,
  folders: [],
  chats: [
    {
      id: 'newer',
      title: 'From a newer Errand',
      created_at: message.created_at,
      updated_at: message.created_at,
      leaf: null,
      messages: [
        { ...message, id: 1, parent: null, role: 'user', parts: [{ type: 'text', text: 'Surprise me' }] },
        { ...message, id: 2, parent: 1, role: 'assistant', parts: [call, { type: 'hologram', of: 'a cat' }] },
      ],
    },
  ],
};

import type { Message, Part, ReplyUpdate } from '../api/bindings';

/** The text parts, as paragraphs. */
export function messageText(message: Message): string {
  return message.parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n\n');
}

/** Changes the message in place, so that only what reads the changed part is drawn again. */
export function applyUpdate(message: Message, update: Exclude<ReplyUpdate, { type: 'progress' | 'delay' }>): void {
  if (update.type === 'model') {
    message.model = update.model;
    return;
  }
  if (update.type === 'restart') {
    message.parts.splice(update.index);
    return;
  }
  const part = message.parts[update.index];
  if (update.type === 'part') message.parts[update.index] = update.part;
  else if (part?.type === update.type) part.text += update.text;
  else message.parts[update.index] = firstPiece(update.type, update.text);
}

function firstPiece(type: 'text' | 'reasoning', text: string): Part {
  return type === 'text' ? { type, text } : { type, text, field: null, duration_ms: 0 };
}

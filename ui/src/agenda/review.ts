import type { ApprovalRequest } from '../api/bindings';
import { withLocalClock } from '../cards/wall-clock';

export const CREATE_ROUTINE = 'create_routine';

/** What a call that would set up a routine asks for, with its schedule spelled out. */
export function proposedRoutine(
  request: Pick<ApprovalRequest, 'name' | 'server' | 'preview'>,
): { prompt: string; when: string } | undefined {
  const { name, server, preview } = request;
  if (name !== CREATE_ROUTINE || server !== null || !preview) return undefined;
  // The preview holds the prompt as it would be kept, each line marked as added.
  return { prompt: preview.diff.replace(/^\+/gm, ''), when: withLocalClock(preview.subject) };
}

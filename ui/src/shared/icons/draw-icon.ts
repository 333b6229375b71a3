import { mount } from 'svelte';
import type { Attachment } from 'svelte/attachments';
import type { Icon } from './index';

export const ICON_STROKE = 1.8;

const drawings = new Map<Icon, Element>();

/** Fills an element with a copy of the icon. A chat shows hundreds, and a copy is far lighter than a component. */
export function drawIcon(icon: Icon): Attachment {
  return (element) => element.replaceChildren(drawingOf(icon).cloneNode(true));
}

function drawingOf(icon: Icon): Element {
  const known = drawings.get(icon);
  if (known) return known;
  const target = document.createElement('div');
  mount(icon, { target, props: { size: 15, strokeWidth: ICON_STROKE } });
  const drawing = target.firstElementChild ?? target;
  drawings.set(icon, drawing);
  return drawing;
}

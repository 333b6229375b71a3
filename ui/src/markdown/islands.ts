import { mount, unmount } from 'svelte';
import CodeBlock from './CodeBlock.svelte';
import Formula from './Formula.svelte';
import { ISLAND } from './patch';
import RemoteImage from './RemoteImage.svelte';

type Mounted = Record<string, unknown>;

function mountFor(source: Element, target: Element): Mounted {
  const text = source.textContent;
  if (source.matches('pre')) {
    const language = source.firstElementChild?.className.replace('language-', '') ?? '';
    return mount(CodeBlock, { target, props: { code: text, language } });
  }
  if (source.matches('.maths')) {
    return mount(Formula, { target, props: { tex: text, display: source.matches('.display') } });
  }
  return mount(RemoteImage, { target, props: { url: source.getAttribute('title') ?? '', description: text } });
}

/** The components within a block of HTML: nested code, formulas and images. */
export class Islands {
  readonly #sources = new WeakMap<Element, Element>();
  readonly #mounted = new Map<Element, Mounted>();

  /** Leaves an empty place for each. */
  reserve(content: ParentNode): void {
    for (const source of content.querySelectorAll('pre, .maths, .image')) {
      const place = document.createElement(source.matches('pre') ? 'div' : 'span');
      place.setAttribute(ISLAND, source.outerHTML);
      source.replaceWith(place);
      this.#sources.set(place, source);
    }
  }

  /** Fills the places that are new in `block`, and ends the components whose places have left it. */
  fill(block: Element): void {
    for (const [place, component] of this.#mounted) {
      if (block.contains(place)) continue;
      this.#mounted.delete(place);
      void unmount(component);
    }
    for (const place of block.querySelectorAll(`[${ISLAND}]`)) {
      const source = this.#sources.get(place);
      if (source && !this.#mounted.has(place)) this.#mounted.set(place, mountFor(source, place));
    }
  }

  end(): void {
    this.#mounted.forEach((component) => void unmount(component));
  }
}

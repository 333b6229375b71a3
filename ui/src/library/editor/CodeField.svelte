<script lang="ts">
  import { untrack } from 'svelte';
  import GrowingText from '../../forms/GrowingText.svelte';
  import Loading from '../../shared/feedback/Loading.svelte';
  import type { EditorOptions, mountEditor } from './codemirror';

  interface Props {
    label: string;
    hint?: string;
    language: EditorOptions['language'];
    /** The editor reads it once, and from then on only writes it. */
    value: string;
  }

  let { label, hint, language, value = $bindable() }: Props = $props();

  async function load() {
    if (!('adoptedStyleSheets' in Document.prototype)) throw new Error("this web view can't style the editor");
    return import('./codemirror');
  }

  const editorBy = (mount: typeof mountEditor) => (host: HTMLElement) => {
    const editor = untrack(() => mount(host, { text: value, label, language, onchange: (text) => (value = text) }));
    return () => editor.destroy();
  };
</script>

<div class="field" role="group" aria-label={label}>
  <p class="label">{label}</p>
  {#await load()}
    <Loading label="Loading the editor…" />
  {:then loaded}
    <div class="editor" {@attach editorBy(loaded.mountEditor)}></div>
  {:catch}
    <GrowingText code aria-label={label} bind:value />
  {/await}
  {#if hint}<p class="hint">{hint}</p>{/if}
</div>

<style>
  .field {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
  }

  .label {
    font-size: var(--text-sm);
    font-weight: 500;
  }

  .editor {
    isolation: isolate;
    overflow: hidden;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    background: var(--panel);
  }

  .editor:focus-within {
    outline: 2px solid var(--accent-text);
    outline-offset: -1px;
  }
</style>

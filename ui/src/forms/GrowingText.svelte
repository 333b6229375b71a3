<script lang="ts">
  import type { HTMLTextareaAttributes } from 'svelte/elements';
  import { isSendKey } from '../shared/input/keyboard';

  interface Props extends HTMLTextareaAttributes {
    value: string;
    /** Machine text of several lines. Otherwise Enter submits the form, and Shift+Enter breaks the line. */
    code?: boolean;
  }

  let { value = $bindable(), code = false, ...rest }: Props = $props();

  function fit(area: HTMLTextAreaElement) {
    area.style.height = '';
    if (value) area.style.height = `${area.scrollHeight + area.offsetHeight - area.clientHeight}px`;
  }

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLTextAreaElement }) {
    if (!isSendKey(event)) return;
    if (code && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    event.currentTarget.form?.requestSubmit();
  }
</script>

<textarea
  rows={code ? 2 : 1}
  spellcheck="false"
  autocapitalize="off"
  {...rest}
  class={['input', { code }]}
  bind:value
  {onkeydown}
  {@attach fit}></textarea>

<style>
  textarea {
    max-height: 220px;
    font-size: var(--text-md);
    line-height: 22px;
    resize: none;
  }

  .code {
    font: var(--text-sm) / 1.6 var(--font-mono);
  }
</style>

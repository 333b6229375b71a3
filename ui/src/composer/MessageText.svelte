<script lang="ts">
  import type { HTMLTextareaAttributes } from 'svelte/elements';

  interface Props extends HTMLTextareaAttributes {
    value: string;
    element?: HTMLTextAreaElement;
    /** Shown faintly after the text. */
    ghost?: string;
  }

  let { value = $bindable(), element = $bindable(), ghost, ...rest }: Props = $props();
</script>

<div class="text">
  <!-- An unseen copy of the text gives the box its height. -->
  <div class="copy" aria-hidden="true">{value}<span>{ghost}</span>&#8203;</div>
  <textarea {...rest} class="bare-input" dir="auto" bind:this={element} bind:value></textarea>
</div>

<style>
  .text {
    position: relative;
    font-size: var(--text-reading);
  }

  .copy,
  textarea {
    padding: 12px 16px 4px;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  .copy {
    max-height: 32vh;
    overflow: hidden;
    visibility: hidden;
  }

  span {
    color: var(--muted);
    visibility: visible;
  }

  textarea {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    /* Less than the copy's, or rounding would make it overflow and animate a scrollbar. */
    padding-bottom: 2px;
    resize: none;
  }
</style>

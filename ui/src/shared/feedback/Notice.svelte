<script lang="ts">
  import type { Snippet } from 'svelte';
  import IconButton from '../controls/IconButton.svelte';
  import { CircleAlert, CircleCheck, Info, TriangleAlert, X } from '../icons';
  import Sentence from '../text/Sentence.svelte';

  interface Props {
    tone: keyof typeof ICONS;
    title: string;
    detail?: string;
    actions?: Snippet;
    ondismiss?: () => void;
  }

  const ICONS = { info: Info, success: CircleCheck, warning: TriangleAlert, danger: CircleAlert };

  const { tone, title, detail, actions, ondismiss }: Props = $props();
  const ToneIcon = $derived(ICONS[tone]);

  // Any further lines are a program's own output.
  const [headline = '', ...output] = $derived(title.split('\n'));
</script>

<div class={['notice', tone]} role={tone === 'danger' ? 'alert' : 'status'}>
  <span class="icon"><ToneIcon /></span>
  <div class="body">
    <div class="words">
      <p class="title"><Sentence text={headline} /></p>
      {#if output.length > 0}<pre>{output.join('\n')}</pre>{/if}
      {#if detail}<p class="hint"><Sentence text={detail} /></p>{/if}
    </div>
    {#if actions}<div class="cluster">{@render actions()}</div>{/if}
  </div>
  {#if ondismiss}<IconButton icon={X} label="Dismiss" onclick={ondismiss} />{/if}
</div>

<style>
  .notice {
    --tone: var(--muted);
    display: flex;
    align-items: flex-start;
    gap: 10px;
    padding: 10px 12px 10px 14px;
    border: 1px solid color-mix(in srgb, var(--tone) 20%, transparent);
    border-radius: var(--radius-lg);
    background: var(--panel);
    font-size: var(--text-md);
    text-align: start;
  }

  .success {
    --tone: var(--success);
    background: var(--success-soft);
  }

  .warning {
    --tone: var(--warning);
    background: var(--warning-soft);
  }

  .danger {
    --tone: var(--danger);
    background: var(--danger-soft);
  }

  .icon {
    display: flex;
    margin-top: 6px;
    color: var(--tone);
  }

  .body {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 16px;
    min-width: 0;
  }

  .words {
    flex: 1 1 260px;
    min-width: 0;
    padding-block: 3.5px;
    overflow-wrap: anywhere;
  }

  .title {
    font-weight: 500;
  }

  pre {
    margin-block: 4px;
    font-size: var(--text-xs);
    white-space: pre-wrap;
  }

  @container (max-width: 280px) {
    .notice {
      padding-inline: 10px;
      font-size: var(--text-sm);
    }

    .icon {
      display: none;
    }
  }
</style>

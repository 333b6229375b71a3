<script lang="ts">
  import type { JsonValue } from '../../api/bindings';
  import FlowSteps from './FlowSteps.svelte';
  import SourceView from './SourceView.svelte';
  import { stepWords } from './steps';

  const { steps, label }: { steps: JsonValue[]; label: string } = $props();
</script>

<ol aria-label={label}>
  {#each steps.map(stepWords) as step, index (index)}
    <li>
      <span class="glyph"><step.icon size={13} /></span>
      <div>
        <p>
          <span class="heading">{step.heading}</span> <span class="aside">{[step.id, ...step.notes].join(' · ')}</span>
        </p>
        {#each step.fields as [name, value], position (position)}
          <p class="field"><span class="aside">{name}</span> <code>{value}</code></p>
        {/each}
        {#if step.code}<SourceView code={step.code} label="Code of {step.id}" />{/if}
        {#each step.lists as list (list.label)}
          {#if list.label}<p class="aside">{list.label}</p>{/if}
          <FlowSteps steps={list.steps} label="{list.label || 'Steps'} in {step.id}" />
        {/each}
      </div>
    </li>
  {/each}
</ol>

<style>
  ol {
    display: grid;
    gap: 10px;
    padding: 4px 0 0;
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }

  li {
    position: relative;
    display: grid;
    grid-template-columns: 24px minmax(0, 1fr);
    gap: 10px;
  }

  li:not(:last-child)::before {
    content: '';
    position: absolute;
    inset: 27px auto -7px 12px;
    border-left: 1px solid var(--line-strong);
  }

  .glyph {
    display: grid;
    place-items: center;
    height: 24px;
    border-radius: 50%;
    background: var(--accent-soft);
    color: var(--accent-text);
  }

  div {
    display: grid;
    align-content: start;
    gap: 2px;
    padding-top: 2px;
  }

  .heading {
    margin-right: 4px;
    font-weight: 500;
  }

  .aside {
    color: var(--muted);
    font-size: var(--text-xs);
  }

  .field {
    display: flex;
    align-items: baseline;
    gap: 8px;
  }

  .field .aside {
    flex: none;
    min-width: 32px;
    max-width: 40%;
  }

  code {
    white-space: pre-wrap;
  }
</style>

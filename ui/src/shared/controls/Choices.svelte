<script lang="ts" generics="T">
  interface Props {
    label: string;
    options: { value: T; title: string; detail?: string }[];
    /** The choices show this and nothing else, so a change that fails leaves them as they were. */
    value: T;
    onchange: (value: T) => void;
  }

  const { label, options, value, onchange }: Props = $props();
  const name = $props.id();

  function choose(event: Event & { currentTarget: HTMLInputElement }, choice: T) {
    const inputs = event.currentTarget.closest('div')?.querySelectorAll('input');
    inputs?.forEach((input, index) => (input.checked = options[index]?.value === value));
    onchange(choice);
  }
</script>

<div role="radiogroup" aria-label={label} class={{ inline: options.every(({ detail }) => !detail) }}>
  {#each options as option, index (index)}
    <label>
      <input type="radio" {name} checked={option.value === value} onchange={(event) => choose(event, option.value)} />
      <span>{option.title}</span>
      {#if option.detail}<span class="hint">{option.detail}</span>{/if}
    </label>
  {/each}
</div>

<style>
  div {
    display: grid;
    gap: 8px 20px;
    font-size: var(--text-sm);
  }

  .inline {
    display: flex;
    flex-wrap: wrap;
  }

  label {
    display: grid;
    grid-template-columns: auto 1fr;
    align-items: center;
    column-gap: 8px;
    cursor: pointer;
  }

  .hint {
    grid-column: 2;
  }

  input {
    width: 16px;
    height: 16px;
    border: 1px solid var(--muted);
    border-radius: 50%;
    appearance: none;
  }

  input:checked {
    border: 5px solid var(--accent);
    background: var(--on-accent);
  }
</style>

<script lang="ts">
  import type { SlashCommand } from '../api/bindings';

  interface Props {
    /** Each option's id is this, a dash and the command's name. */
    id: string;
    commands: SlashCommand[];
    active: SlashCommand | undefined;
    onchoose: (command: SlashCommand) => void;
  }

  const { id, commands, active, onchoose }: Props = $props();
</script>

<!-- The keyboard stays in the message, which moves through the list. -->
<div
  {id}
  class="popup"
  role="listbox"
  aria-label="Commands"
  tabindex="-1"
  onmousedown={(event) => event.preventDefault()}
>
  {#each commands as command (command.name)}
    <button
      type="button"
      id="{id}-{command.name}"
      class="popup-item"
      role="option"
      tabindex="-1"
      aria-selected={command === active}
      data-selected={command === active ? '' : undefined}
      onclick={() => onchoose(command)}
      {@attach (option: HTMLElement) => {
        if (command === active) option.scrollIntoView({ block: 'nearest' });
      }}
    >
      <strong>/{command.name}</strong>
      <span class="usage truncate">{command.usage}</span>
      <span class="truncate">{command.description}</span>
    </button>
  {/each}
</div>

<style>
  .popup {
    position: absolute;
    inset: auto 0 calc(100% + 6px);
    max-height: min(428px, 100vh - 190px);
  }

  strong {
    font-weight: 600;
  }

  span {
    color: var(--muted);
  }

  .usage {
    flex: 1;
  }
</style>

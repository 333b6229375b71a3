<script lang="ts">
  import { Command, Popover } from 'bits-ui';
  import type { Snippet } from 'svelte';
  import type { Choice } from './choice';
  import { Check, Search } from './icons';

  interface Props {
    /** Names the search box. */
    label: string;
    choices: Choice[];
    /** Whatever is typed can be chosen too. */
    acceptsAny?: boolean;
    /** The same, where what is typed can mean several things. */
    fromTyped?: (typed: string) => Choice[];
    side?: 'top' | 'bottom';
    onopen: () => void;
    onchoose: (value: string) => void;
    trigger: Snippet<[Record<string, unknown>]>;
    /** Shown under the choices: that more are loading, or why they are not. */
    children?: Snippet;
  }

  const { label, choices, acceptsAny, fromTyped, side, onopen, onchoose, trigger, children }: Props = $props();
  const listId = $props.id();
  let open = $state(false);
  let search = $state('');

  const typed = $derived(search.trim());
  const matches = $derived(
    choices.filter((choice) =>
      `${choice.label} ${choice.keywords ?? choice.note ?? ''}`.toLowerCase().includes(typed.toLowerCase()),
    ),
  );
  const unlisted: Choice[] = $derived.by(() => {
    if (!typed) return [];
    const meanings = fromTyped?.(typed) ?? (acceptsAny ? [{ value: typed, label: `Use “${typed}”` }] : []);
    return meanings.filter((meaning) => matches.every(({ value }) => value !== meaning.value));
  });
  const offered = $derived([...matches, ...unlisted]);

  function onOpenChange(opening: boolean) {
    search = '';
    if (opening) onopen();
  }

  function choose(value: string) {
    open = false;
    search = '';
    onchoose(value);
  }
</script>

<Popover.Root bind:open {onOpenChange}>
  <Popover.Trigger>
    {#snippet child({ props })}{@render trigger(props)}{/snippet}
  </Popover.Trigger>
  <Popover.Portal>
    <Popover.Content
      class="popup wide"
      role="dialog"
      aria-label={label}
      {side}
      align="start"
      sideOffset={6}
      collisionPadding={8}
    >
      <Command.Root class="popup-body" {label} shouldFilter={false} vimBindings={false}>
        <div class="popup-search">
          <Search size={14} />
          <Command.Input bind:value={search} placeholder={label}>
            <!-- Left alone, it would name an inner box as its list. -->
            {#snippet child({ props })}<input
                {...props}
                class="bare-input"
                aria-controls={listId}
                bind:value={search}
              />{/snippet}
          </Command.Input>
        </div>
        <Command.List id={listId} class="popup-list" aria-label="Choices">
          <Command.Viewport>
            {#each offered as choice, index (choice.value)}
              {#if choice.group !== offered[index - 1]?.group}
                <div class="group list-heading truncate" aria-hidden="true">{choice.group}</div>
              {/if}
              <Command.Item class="popup-item" value="choice:{choice.value}" onSelect={() => choose(choice.value)}>
                <span class="label truncate">{choice.label}</span>
                {#if choice.note}<span class="note truncate">{choice.note}</span>{/if}
                {#if choice.group}<span class="visually-hidden">at {choice.group}</span>{/if}
                {#if choice.chosen}<Check size={14} aria-label="In use" />{/if}
              </Command.Item>
            {/each}
          </Command.Viewport>
        </Command.List>
        {#if typed && offered.length === 0}<p class="nothing hint">Nothing matches.</p>{/if}
      </Command.Root>
      {@render children?.()}
    </Popover.Content>
  </Popover.Portal>
</Popover.Root>

<style>
  .group {
    padding: 6px 10px 2px;
  }

  .label {
    flex: 1 0 auto;
    max-width: calc(100% - 24px);
  }

  .note {
    color: var(--muted);
    font-size: var(--text-xs);
  }

  .nothing {
    padding: 12px;
    text-align: center;
  }
</style>

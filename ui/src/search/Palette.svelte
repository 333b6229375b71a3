<script lang="ts">
  import { Dialog } from 'bits-ui';
  import { tick } from 'svelte';
  import { revealMessage } from '../chat/reveal.svelte';
  import { getCommands } from '../commands/commands.svelte';
  import EmptyState from '../shared/EmptyState.svelte';
  import { Search as SearchIcon } from '../shared/icons';
  import Loading from '../shared/Loading.svelte';
  import { MODIFIER } from '../shared/platform';
  import ProblemNotice from '../shared/ProblemNotice.svelte';
  import Hit from './Hit.svelte';
  import { Search } from './search.svelte';

  const LABEL = 'Search chats and commands';
  const NEAR_END_PX = 300;
  const IME_KEY_CODE = 229;

  const { onclose }: { onclose: () => void } = $props();
  const id = $props.id();
  const commands = getCommands();
  const search = new Search();
  let text = $state('');
  let active = $state(0);

  const offered = $derived.by(() => {
    const words = text.toLowerCase().split(/\s+/);
    return commands.all.filter(
      ({ id, label }) => id !== 'search' && words.every((word) => ` ${label.toLowerCase()}`.includes(` ${word}`)),
    );
  });
  const total = $derived(offered.length + search.hits.length);

  function type(typed: string) {
    text = typed;
    activate(0);
    void search.find(typed);
  }

  function activate(index: number) {
    active = index;
    document.getElementById(`${id}-${index}`)?.scrollIntoView({ block: index === 0 ? 'end' : 'nearest' });
  }

  async function choose(index: number) {
    const [command, hit] = [offered[index], search.hits[index - offered.length]];
    if (!command && !hit) return;
    onclose();
    // The dialog first gives the focus back, so that what follows can take it.
    await tick();
    if (command) commands.run(command.id);
    if (!hit) return;
    commands.openChat(hit.chat);
    if (hit.message !== null) revealMessage(hit.chat, hit.message, search.answered);
  }

  function onkeydown(event: KeyboardEvent) {
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- nothing else marks the Enter that ends WebKit's IME
    if (event.isComposing || event.keyCode === IME_KEY_CODE) return;
    if (event.key === 'ArrowDown') activate(Math.max(Math.min(active + 1, total - 1), 0));
    else if (event.key === 'ArrowUp') activate(Math.max(active - 1, 0));
    else if (event.key === 'Enter') void choose(active);
    else return;
    event.preventDefault();
  }

  function onscroll({ currentTarget: list }: { currentTarget: HTMLElement }) {
    if (list.scrollHeight - list.scrollTop - list.clientHeight < NEAR_END_PX) void search.more();
  }

  const option = (index: number) => ({
    id: `${id}-${index}`,
    class: 'popup-item',
    role: 'option',
    'aria-selected': index === active,
    'data-selected': index === active ? '' : undefined,
    onpointermove: (event: PointerEvent) => {
      // WebKit also reports a pointer that rests while the list moves under it.
      if (event.movementX || event.movementY) active = index;
    },
    onclick: () => choose(index),
  });
</script>

<Dialog.Root bind:open={() => true, onclose}>
  <Dialog.Portal>
    <div class="scrim"></div>
    <Dialog.Content aria-label="Search">
      {#snippet child({ props })}
        <div {...props} class="palette">
          <div class="box">
            <SearchIcon />
            <input
              role="combobox"
              aria-label={LABEL}
              aria-expanded={total > 0}
              aria-controls="{id}-list"
              aria-activedescendant={active < total ? `${id}-${active}` : undefined}
              placeholder={LABEL}
              spellcheck="false"
              autocomplete="off"
              dir="auto"
              bind:value={() => text, type}
              {onkeydown}
            />
          </div>
          <div id="{id}-list" class="list" role="listbox" aria-label="Results" hidden={total === 0} {onscroll}>
            {#if offered.length > 0}
              <div role="group" aria-label="Commands">
                <p aria-hidden="true">Commands</p>
                {#each offered as command, index (command.id)}
                  <div {...option(index)}>
                    <command.icon size={15} />{command.label}
                    {#if command.key}<kbd aria-hidden="true">{MODIFIER}{command.key}</kbd>{/if}
                  </div>
                {/each}
              </div>
            {/if}
            {#if search.hits.length > 0}
              <div role="group" aria-label="Chats">
                <p aria-hidden="true">Chats</p>
                {#each search.hits as hit, index (hit.message ?? hit.chat)}
                  <div {...option(offered.length + index)}><Hit {hit} /></div>
                {/each}
              </div>
            {/if}
          </div>
          {#if search.problem}
            <div class="state"><ProblemNotice problem={search.problem} onretry={() => search.find(text)} /></div>
          {:else if total === 0}
            <div class="state" role="status">
              {#if search.loading && !search.answered}
                <Loading label="Searching…" />
              {:else}
                <EmptyState
                  icon={SearchIcon}
                  title="Nothing found"
                  detail="Try fewer words. The trash is not searched."
                />
              {/if}
            </div>
          {/if}
        </div>
      {/snippet}
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  .palette {
    position: fixed;
    inset: 10vh 0 auto;
    z-index: 20;
    display: flex;
    flex-direction: column;
    width: min(620px, 100vw - 32px);
    max-height: min(560px, 82vh);
    margin-inline: auto;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius-xl);
    background: var(--raised);
    box-shadow: var(--shadow-popup);
  }

  .box {
    display: flex;
    align-items: center;
    gap: 9px;
    padding-inline: 16px;
    border-bottom: 1px solid var(--line);
  }

  input {
    flex: 1;
    min-width: 0;
    height: 48px;
    padding: 0;
    border: 0;
    outline: none;
    background: none;
    font-size: var(--text-reading);
  }

  .list {
    padding: 0 6px 6px;
    overflow-y: auto;
  }

  .state {
    padding: 12px;
  }

  p,
  kbd {
    color: var(--muted);
    font: 500 var(--text-xs) var(--font);
  }

  p {
    padding: 10px 10px 5px;
  }

  kbd {
    margin-left: auto;
  }
</style>

<script lang="ts">
  import { tick } from 'svelte';
  import { revealMessage } from '../chat/reveal.svelte';
  import { getCommands } from '../commands/commands.svelte';
  import EmptyState from '../shared/feedback/EmptyState.svelte';
  import { ChevronDown, Search as SearchIcon } from '../shared/icons';
  import { isComposing } from '../shared/input/keyboard';
  import Loading from '../shared/feedback/Loading.svelte';
  import { navigation } from '../shared/state/navigation.svelte';
  import Overlay from '../shared/dialogs/Overlay.svelte';
  import { MODIFIER } from '../shared/input/platform';
  import ProblemNotice from '../shared/feedback/ProblemNotice.svelte';
  import Hit from './Hit.svelte';
  import { Search } from './search.svelte';

  const LABEL = 'Search chats and commands';
  const NEAR_END_PX = 300;
  const MORE_TITLES = 'Show more titles' as const;

  const { onclose }: { onclose: () => void } = $props();
  const id = $props.id();
  const commands = getCommands();
  const search = new Search();
  let input = $state<HTMLInputElement>();
  let text = $state('');
  let active = $state(0);
  let searching: Promise<void> | undefined;

  const offered = $derived.by(() => {
    const words = text.toLowerCase().split(/\s+/);
    return commands.all.filter(
      ({ id, label }) => id !== 'search' && words.every((word) => ` ${label.toLowerCase()}`.includes(` ${word}`)),
    );
  });
  /** The rows after the commands. */
  const rows = $derived([...search.titles, ...(search.hasMoreTitles ? [MORE_TITLES] : []), ...search.messages]);
  const total = $derived(offered.length + rows.length);

  // A problem's next step opens a page behind the palette.
  const openedOver = navigation.settingsPage;
  $effect(() => {
    if (navigation.settingsPage !== openedOver) onclose();
  });

  function type(typed: string) {
    text = typed;
    activate(0);
    searching = search.find(typed);
  }

  /** Its button is about to go, and would take the keyboard's place with it. */
  function retry() {
    type(text);
    input?.focus();
  }

  function activate(index: number) {
    active = index;
    document.getElementById(`${id}-${index}`)?.scrollIntoView({ block: index === 0 ? 'end' : 'nearest' });
  }

  async function choose(index: number) {
    const [command, hit] = [offered[index], rows[index - offered.length]];
    if (hit === MORE_TITLES) return showMoreTitles(index);
    if (!command && !hit) return;
    onclose();
    // The dialog first gives the focus back, so that what follows can take it.
    await tick();
    if (command) commands.run(command.id);
    if (!hit) return;
    commands.openChat(hit.chat);
    if (hit.message !== null) revealMessage(hit.chat, hit.message, search.answered);
  }

  /** The first new title takes the row's place, and the keyboard goes on from there. */
  async function showMoreTitles(index: number) {
    active = index;
    input?.focus();
    await search.moreTitles();
  }

  /** A quick Enter means the first hit for the whole text, and not one for its start that is still on show. */
  async function chooseActive() {
    const typed = text;
    if (active === 0 && offered.length === 0) await searching;
    if (text === typed) await choose(active);
  }

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    if (event.key === 'ArrowDown') activate(Math.max(Math.min(active + 1, total - 1), 0));
    else if (event.key === 'ArrowUp') activate(Math.max(active - 1, 0));
    else if (event.key === 'Enter') void chooseActive();
    else return;
    event.preventDefault();
  }

  function onscroll({ currentTarget: list }: { currentTarget: HTMLElement }) {
    if (list.scrollHeight - list.scrollTop - list.clientHeight < NEAR_END_PX) void search.moreMessages();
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

<Overlay label="Search" {onclose}>
  {#snippet dialog(props: Record<string, unknown>)}
    <div {...props} class="overlay palette">
      <div class="box">
        <SearchIcon />
        <input
          bind:this={input}
          class="bare-input"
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
        {#if rows.length > 0}
          <div role="group" aria-label="Chats">
            <p aria-hidden="true">Chats</p>
            {#each rows as hit, index (hit === MORE_TITLES ? hit : (hit.message ?? hit.chat))}
              <div {...option(offered.length + index)}>
                {#if hit === MORE_TITLES}<ChevronDown size={15} />{hit}{:else}<Hit {hit} />{/if}
              </div>
            {/each}
          </div>
        {/if}
      </div>
      {#if search.problem}
        <div class="state"><ProblemNotice problem={search.problem} onretry={retry} /></div>
      {:else if total === 0}
        <div class="state" role="status">
          {#if search.loading && !search.answered}
            <Loading label="Searching…" />
          {:else}
            <EmptyState icon={SearchIcon} title="Nothing found" detail="Try fewer words. The trash is not searched." />
          {/if}
        </div>
      {/if}
    </div>
  {/snippet}
</Overlay>

<style>
  .palette {
    inset: 10vh 0 auto;
    display: flex;
    flex-direction: column;
    width: min(620px, 100vw - 32px);
    max-height: min(560px, 82vh);
    margin-inline: auto;
    overflow: hidden;
  }

  .box {
    display: flex;
    align-items: center;
    gap: 9px;
    padding-inline: 16px;
    border-bottom: 1px solid var(--line);
  }

  input {
    height: 48px;
    padding: 0;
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

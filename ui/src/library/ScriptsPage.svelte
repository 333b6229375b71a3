<script lang="ts">
  import type { ScriptKind, ScriptView } from '../api/bindings';
  import { request } from '../api/client';
  import { base64 } from '../attachments/files';
  import Card from '../settings/Card.svelte';
  import Page from '../settings/Page.svelte';
  import Button from '../shared/controls/Button.svelte';
  import EmptyState from '../shared/feedback/EmptyState.svelte';
  import IconButton from '../shared/controls/IconButton.svelte';
  import { ArrowDown, ArrowUp, LibraryBig, Plus, Upload } from '../shared/icons';
  import { oneAtATime } from '../shared/loading/in-turn';
  import Loaded from '../shared/loading/Loaded.svelte';
  import { navigation } from '../shared/state/navigation.svelte';
  import type { Resource } from '../shared/loading/resource.svelte';
  import { Task } from '../shared/loading/task.svelte';
  import TaskProblem from '../shared/feedback/TaskProblem.svelte';
  import { drafts } from './editor/drafts.svelte';
  import ScriptRow from './ScriptRow.svelte';

  const GROUPS: { kind?: ScriptKind; title: string; hint?: string }[] = [
    { title: "Files that can't be read" },
    { kind: 'tool', title: 'Tools' },
    { kind: 'flow', title: 'Flows' },
    { kind: 'handler', title: 'Handlers', hint: 'They run in this order.' },
  ];
  const MOVES = [
    { by: -1, word: 'up', icon: ArrowUp },
    { by: 1, word: 'down', icon: ArrowDown },
  ];

  const { scripts }: { scripts: Resource<ScriptView[]> } = $props();
  const task = new Task();
  const inTurn = oneAtATime();
  let chooser: HTMLInputElement;
  let mover: HTMLElement | undefined;
  let announcement = $state('');

  const showTemplates = () => navigation.openLibrary({ page: 'templates' });

  function importFile() {
    const file = chooser.files?.[0];
    chooser.value = '';
    if (!file) return;
    void task.run(async () =>
      drafts.review(await request('read_script', { name: file.name, data: await base64(file) })),
    );
  }

  function move(handlers: ScriptView[], name: string, to: number, button: HTMLElement) {
    if (!handlers[to]) return;
    const names = handlers.map((handler) => handler.name).filter((other) => other !== name);
    names.splice(to, 0, name);
    mover = button;
    void task.run(async () => {
      await inTurn(() => request('order_handlers', { names }));
      announcement = `${name} is now ${to + 1} of ${names.length}.`;
    });
  }

  // A row that is moved loses the keyboard.
  $effect(() => {
    if (scripts.value && document.activeElement === document.body) mover?.focus({ preventScroll: true });
  });
</script>

<Page
  title="Library"
  description="Tools, flows and handlers that are yours for good. Each runs in a sandbox, exactly as you accepted it."
>
  {#snippet actions()}
    <Button small icon={Upload} onclick={() => chooser.click()}>Import</Button>
    <Button small icon={Plus} onclick={showTemplates}>New</Button>
  {/snippet}
  <input bind:this={chooser} type="file" accept=".js,.json" hidden onchange={importFile} />
  <p class="visually-hidden" role="status">{announcement}</p>
  <TaskProblem {task} />

  <Loaded resource={scripts} what="the Library">
    {#snippet children(all: ScriptView[])}
      {#each GROUPS as { kind, title, hint } (title)}
        {const views = $derived(all.filter(({ script }) => script?.kind === kind))}
        {const isOrdered = $derived(kind === 'handler' && views.length > 1)}
        {#if views.length > 0}
          <div class="cluster heading">
            <h2>{title}</h2>
            {#if isOrdered}<span class="hint">{hint}</span>{/if}
          </div>
          <Card label={title}>
            {#each views as view, index (view.path)}
              <ScriptRow {view}>
                {#each isOrdered ? MOVES : [] as { by, word, icon } (word)}
                  <span class={['move', { spent: !views[index + by] }]}>
                    <IconButton
                      {icon}
                      label="Move {view.name} {word}"
                      aria-disabled={!views[index + by]}
                      onclick={(event: { currentTarget: HTMLElement }) =>
                        move(views, view.name, index + by, event.currentTarget)}
                    />
                  </span>
                {/each}
              </ScriptRow>
            {/each}
          </Card>
        {/if}
      {/each}
      {#if all.length === 0}
        <Card>
          <div>
            <EmptyState
              icon={LibraryBig}
              title="Nothing here yet"
              detail="Ask in a chat: “Make me a tool that compares the weather in my three offices.” You review it once, and it stays."
            >
              <Button onclick={showTemplates}>Start from a template</Button>
            </EmptyState>
          </div>
        </Card>
      {/if}
    {/snippet}
  </Loaded>
</Page>

<style>
  .heading {
    align-items: baseline;
    margin-block: 4px -6px;
  }

  .move {
    display: flex;
    margin-inline: -3px;
  }

  .spent {
    opacity: 0.35;
  }
</style>

<script lang="ts">
  import { request } from '../../api/client';
  import GrowingText from '../../forms/GrowingText.svelte';
  import Button from '../../shared/controls/Button.svelte';
  import EmptyState from '../../shared/feedback/EmptyState.svelte';
  import { count } from '../../shared/text/format';
  import { FolderOpen, Plug } from '../../shared/icons';
  import Modal from '../../shared/dialogs/Modal.svelte';
  import { confirmDiscard } from '../../shared/unsaved/unsaved.svelte';
  import HoldSecrets from '../HoldSecrets.svelte';
  import { Addition } from './addition.svelte';
  import CandidateEntry from './CandidateEntry.svelte';
  import Entry from './Entry.svelte';
  import ImportSources from './ImportSources.svelte';

  interface Props {
    start: 'paste' | 'import';
    onbyhand: () => void;
    onclose: () => void;
  }

  const DESCRIPTIONS = {
    paste: 'Paste what its README gives: a URL, a JSON snippet or a command line.',
    import: "Choose another app's list. You see it before anything is added, and it is not changed.",
    preview: 'Nothing is added or started until you confirm it.',
  };
  const EXAMPLES = 'https://example.com/mcp\nnpx -y some-mcp-server\n{ "mcpServers": { … } }';

  const { start, onbyhand, onclose }: Props = $props();
  const addition = new Addition();
  const { task } = addition;
  const { preview, report, chosen } = $derived(addition);
  const step = $derived(report ? 'report' : preview ? 'preview' : start);
  const added = $derived(report?.filter(({ outcome }) => outcome === 'added').length ?? 0);
  const outcome = $derived(added === 0 ? 'Nothing was added.' : `Added ${count(added, 'server')}.`);
  let text = $state('');

  function submit() {
    if (task.busy) return;
    if (step === 'report') onclose();
    else if (step === 'preview') addition.add();
    else if (text.trim()) addition.read(() => ({ type: 'text', text }));
  }

  function pickFile() {
    addition.read(async () => {
      const path = await request('pick_server_file');
      return path === null ? null : { type: 'file', path };
    });
  }

  /** The control that had the keyboard goes with its step. */
  function takeFocus(content: HTMLElement) {
    (content.querySelector('textarea') ?? content).focus();
  }
</script>

<Modal
  wide
  title={start === 'paste' ? 'Add a server' : 'Import servers'}
  description={step === 'report' ? outcome : DESCRIPTIONS[step]}
  problem={task.problem}
  onsubmit={submit}
  isSaved={added === report?.length}
  {onclose}
>
  {#key step}
    <div class="step stack" tabindex="-1" {@attach takeFocus}>
      {#if report}
        {#each report as server, index (index)}<Entry {server} />{/each}
      {:else if preview}
        {#each preview.candidates as candidate (candidate)}
          <CandidateEntry {candidate} alone={preview.candidates.length === 1} />
        {:else}
          <EmptyState icon={Plug} title="It lists no servers" detail="Go back to try something else." />
        {/each}
        <HoldSecrets keeping={addition.keeping} />
      {:else if start === 'paste'}
        <GrowingText code rows={7} aria-label="URL, JSON or command" placeholder={EXAMPLES} bind:value={text} />
      {:else}
        <ImportSources onchoose={(path: string) => addition.read(() => ({ type: 'file', path }))} />
      {/if}
    </div>
  {/key}

  {#snippet buttons()}
    <span class="aside">
      {#if step === 'paste'}
        <Button onclick={() => confirmDiscard(text.trim() !== '', onbyhand)}>Fill in a form</Button>
      {:else if step === 'import'}
        <Button icon={FolderOpen} busy={task.busy} onclick={pickFile}>Choose a file…</Button>
      {:else if added !== report?.length}
        <Button disabled={task.busy} onclick={addition.back}>Back</Button>
      {/if}
    </span>
    {#if step === 'report'}
      <Button type="submit" variant="primary">Done</Button>
    {:else}
      <Button onclick={onclose}>Cancel</Button>
    {/if}
    {#if step === 'paste'}
      <Button type="submit" variant="primary" busy={task.busy} disabled={!text.trim()}>Continue</Button>
    {:else if step === 'preview'}
      <Button type="submit" variant="primary" busy={task.busy} disabled={chosen.length === 0}>
        {chosen.length > 1 ? `Add ${chosen.length} servers` : 'Add'}
      </Button>
    {/if}
  {/snippet}
</Modal>

<style>
  .step {
    gap: 8px;
  }

  .aside {
    display: flex;
    margin-right: auto;
  }
</style>

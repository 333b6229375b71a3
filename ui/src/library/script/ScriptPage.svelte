<script lang="ts">
  import { onMount } from 'svelte';
  import type { ScriptView } from '../../api/bindings';
  import { request } from '../../api/client';
  import Card from '../../settings/Card.svelte';
  import Page from '../../settings/Page.svelte';
  import Row from '../../settings/Row.svelte';
  import Badge from '../../shared/feedback/Badge.svelte';
  import Button from '../../shared/controls/Button.svelte';
  import CopyButton from '../../shared/controls/CopyButton.svelte';
  import EmptyState from '../../shared/feedback/EmptyState.svelte';
  import { LibraryBig, Pause, Pencil, Play } from '../../shared/icons';
  import Loaded from '../../shared/loading/Loaded.svelte';
  import { navigation } from '../../shared/state/navigation.svelte';
  import Notice from '../../shared/feedback/Notice.svelte';
  import ProblemNotice from '../../shared/feedback/ProblemNotice.svelte';
  import type { Resource } from '../../shared/loading/resource.svelte';
  import { attempt } from '../../shared/feedback/toast.svelte';
  import { drafts } from '../editor/drafts.svelte';
  import ScriptBody from '../review/ScriptBody.svelte';
  import { dateAndTime, KINDS, scheduleWords, signalTitle } from '../words';
  import RunHistory from './RunHistory.svelte';
  import ScriptBadges from './ScriptBadges.svelte';
  import ScriptControls from './ScriptControls.svelte';
  import Versions from './Versions.svelte';

  const { name, scripts }: { name: string; scripts: Resource<ScriptView[]> } = $props();
  const view = $derived(scripts.value?.find((other) => other.name === name));
  const script = $derived(view?.script);
  const pause = (paused: boolean) => attempt(() => request('set_script_paused', { name, paused }));

  // It may have been kept a moment ago, and the news may still be on its way.
  onMount(() => void scripts.load());
</script>

<Page title={name} description={script?.description ?? ''}>
  {#snippet actions()}
    {#if script}<Button small icon={Pencil} onclick={() => drafts.edit(script, name)}>Edit</Button>{/if}
    {#if view}<ScriptControls {view} />{/if}
  {/snippet}

  <Loaded resource={scripts} what={name}>
    {#if view}
      <div class="cluster">
        {#if script}<Badge>{KINDS[script.kind].title}</Badge>{/if}
        <ScriptBadges {view} />
        {#if script && script.kind !== 'handler' && view.is_enabled && !view.problem}
          <span class="hint">Run it in any chat with <code>/{name}</code></span>
        {/if}
      </div>
      {#if view.problem?.code === 'needs_review'}
        <Notice tone="warning" title={view.problem.message} detail="It won't run until you accept it." />
      {:else if view.problem}
        <ProblemNotice problem={view.problem} onretry={scripts.load}>
          <CopyButton text={view.path} label="Copy the file's path" />
        </ProblemNotice>
      {/if}
      {#if script}<ScriptBody {script} />{/if}

      <Card>
        {#if script?.schedule}
          {const { next_run, is_paused } = $derived(view)}
          <Row
            title={scheduleWords(script.schedule)}
            detail={next_run === null ? 'No run is due.' : `Next run ${dateAndTime(next_run)}, if Errand is open.`}
          >
            <Button small icon={is_paused ? Play : Pause} onclick={() => pause(!is_paused)}>
              {is_paused ? 'Resume' : 'Pause'}
            </Button>
          </Row>
        {/if}
        {#if script?.on}<Row title="Reacts to" detail={script.on.map(signalTitle).join(' · ')} />{/if}
        {#if script?.uses}
          {const unasked = $derived(view.is_unasked && !view.problem)}
          <Row title={unasked ? 'Uses, without asking' : 'Uses'} detail={script.uses.join(', ')}>
            <Button small onclick={() => attempt(() => drafts.review(script, name))}>Permissions…</Button>
          </Row>
        {/if}
        <Row title="File" detail={view.path}><CopyButton text={view.path} label="Copy path" /></Row>
      </Card>

      <h2>Runs</h2>
      <RunHistory {name} />
      <h2>Versions</h2>
      <Versions {view} />
    {:else if !scripts.loading}
      <EmptyState icon={LibraryBig} title="It is not in the Library" detail="It may have been deleted or renamed.">
        <Button onclick={() => navigation.openLibrary()}>Show all scripts</Button>
      </EmptyState>
    {/if}
  </Loaded>
</Page>

<style>
  .cluster {
    margin-top: -8px;
  }
</style>

<!-- A reminder or a routine as it is now, which may not be as the call left it. -->
<script lang="ts">
  import type { JobView } from '../api/bindings';
  import { request } from '../api/client';
  import CardFrame from '../cards/CardFrame.svelte';
  import SaveBar from '../cards/SaveBar.svelte';
  import { withLocalClock } from '../cards/wall-clock';
  import Button from '../shared/controls/Button.svelte';
  import Badge from '../shared/feedback/Badge.svelte';
  import ProblemNotice from '../shared/feedback/ProblemNotice.svelte';
  import { attempt } from '../shared/feedback/toast.svelte';
  import { CalendarClock, Pencil, RotateCw, X } from '../shared/icons';
  import { navigation } from '../shared/state/navigation.svelte';
  import JobDialog from './JobDialog.svelte';
  import { findLive, KINDS, timing } from './jobs';
  import JobState from './JobState.svelte';
  import LoginOffer from './LoginOffer.svelte';
  import RemoveDialog from './RemoveDialog.svelte';
  import { watchUpcoming } from './watch';

  /** No reminder is this long. Edit shows all of a routine's prompt. */
  const LONG_PROMPT = /^(.{500}).+/su;

  const { stored, wasCancelled }: { stored: JobView; wasCancelled: boolean } = $props();
  const upcoming = watchUpcoming();
  /** What was last done from this card: the job that it set again, or the one that it cancelled. */
  let latest = $state.raw<JobView>();
  let cancelledHere = $state(false);
  let dialog = $state.raw<{ to: 'edit' | 'remove'; job: JobView; isGone: boolean }>();

  /** The list that other cards have read may be older than this job. */
  let isListRead = $state(false);
  $effect(() => {
    if (upcoming.value && !upcoming.loading) isListRead = true;
  });

  const live = $derived(findLive(latest ?? stored, upcoming.value ?? []));
  const job = $derived(live ?? latest ?? stored);

  const { name, icon } = $derived(KINDS[job.kind]);
  const title = $derived(job.text.replace(LONG_PROMPT, '$1…'));
  const isFirst = $derived(
    upcoming.value?.every(({ kind, chat, id }) => kind !== 'reminder' || chat === null || id >= job.id),
  );
  const ending = $derived.by(() => {
    if (job.kind === 'routine') return 'Removed';
    return cancelledHere || (wasCancelled && !latest) ? 'Cancelled' : 'Done or cancelled';
  });

  const open = (to: 'edit' | 'remove') => (dialog = { to, job, isGone: !live });
  const close = () => (dialog = undefined);

  async function cancel() {
    latest = job;
    await request('remove_job', { id: job.id, kind: job.kind });
    cancelledHere = true;
  }

  function follow(saved: JobView) {
    latest = saved;
    cancelledHere = false;
  }
</script>

{#snippet edit()}<Button small variant="quiet" icon={Pencil} onclick={() => open('edit')}>Edit</Button>{/snippet}

<CardFrame
  kind={name}
  {icon}
  {title}
  subtitle={live ? timing(live) : withLocalClock(job.when)}
  note={live?.pause_reason}
>
  {#snippet aside()}
    {#if live}<JobState job={live} />{:else if isListRead}<Badge>{ending}</Badge>{/if}
  {/snippet}
  {#if live?.kind === 'reminder'}
    <SaveBar label="Add to calendar" save={() => request('save_reminder', { id: job.id })}>
      {@render edit()}
      <Button small variant="quiet" icon={X} onclick={() => attempt(cancel)}>Cancel</Button>
    </SaveBar>
    {#if isFirst}<LoginOffer />{/if}
  {:else if live}
    <div class="actions cluster">
      {@render edit()}
      <Button small variant="quiet" icon={X} onclick={() => open('remove')}>Remove</Button>
      <Button small variant="quiet" icon={CalendarClock} onclick={() => navigation.openUpcoming()}>
        Show in Upcoming
      </Button>
    </div>
  {:else if isListRead}
    <div class="actions cluster">
      <Button small variant="quiet" icon={RotateCw} onclick={() => open('edit')}>Set again</Button>
    </div>
  {/if}
</CardFrame>
{#if upcoming.problem}<ProblemNotice problem={upcoming.problem} onretry={upcoming.load} />{/if}

{#if dialog?.to === 'edit'}
  <JobDialog job={dialog.job} isGone={dialog.isGone} onsaved={follow} onclose={close} />
{:else if dialog}
  <RemoveDialog job={dialog.job} onclose={close} />
{/if}

<style>
  .actions {
    gap: 2px;
    padding: 5px 6px;
  }
</style>

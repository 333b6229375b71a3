<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { ToolService } from '../api/bindings';
  import { request } from '../api/client';
  import KeyRow from '../keys/KeyRow.svelte';
  import type { Keys } from '../keys/keys.svelte';
  import Card from '../settings/Card.svelte';
  import Row from '../settings/Row.svelte';
  import Button from '../shared/controls/Button.svelte';
  import { TOOL_STEPS } from '../shared/feedback/next-step';
  import Notice from '../shared/feedback/Notice.svelte';
  import ProblemNotice from '../shared/feedback/ProblemNotice.svelte';
  import { Task } from '../shared/loading/task.svelte';

  interface Props {
    title: string;
    service: ToolService;
    keys: Keys;
    /** The tool's own settings. */
    children: Snippet;
  }

  const { title, service, keys, children }: Props = $props();
  const { tool, in_use, terms } = $derived(service);
  const task = new Task();

  /** A verdict holds only for the service and keys as they were listed when it was given. */
  let tested = $state.raw<ToolService>();

  async function test() {
    const subject = service;
    await task.run(() => request('test_service', { tool }));
    tested = subject;
  }
</script>

<h2>{title}</h2>
<Card label={title}>
  <div class="stack">
    <Row title="Using {in_use.name}" detail={terms}><Button small busy={task.busy} onclick={test}>Test</Button></Row>
    {#if tested === service && !task.busy}
      {#if task.problem}
        <ProblemNotice problem={task.problem} steps={TOOL_STEPS} onretry={test} />
      {:else}
        <Notice tone="success" title="{in_use.name} answered." />
      {/if}
    {/if}
  </div>
  {#each service.keys.flatMap((name) => keys.find(name) ?? []) as key (key.name)}<KeyRow {keys} {key} />{/each}
  {@render children()}
</Card>

<script lang="ts">
  import type { Answer } from '../api/bindings';
  import QuestionPrompt from '../approval/QuestionPrompt.svelte';
  import CallOutcome from '../cards/CallOutcome.svelte';
  import { cardOf, problemOf } from '../cards/outcome';
  import Loading from '../shared/Loading.svelte';
  import { TOOL_STEPS } from '../shared/next-step';
  import ProblemNotice from '../shared/ProblemNotice.svelte';
  import ToolCallLine from './ToolCallLine.svelte';
  import ToolResultView from './ToolResultView.svelte';
  import type { Trial } from './trial.svelte';

  const { trial }: { trial: Trial } = $props();
  const { conversation, calls, problem, running } = $derived(trial);

  /** A long form would hide what comes of it. */
  function reveal(outcome: HTMLElement) {
    if (!running || conversation.questions.length > 0 || calls.length > 0) outcome.scrollIntoView({ block: 'nearest' });
  }
</script>

<section class="stack" aria-label="Outcome" aria-busy={running} {@attach reveal}>
  {#each calls as call (call.id)}
    <ToolCallLine {call} progress={conversation.progress.get(call.id)} />
    {#if cardOf(call) ?? problemOf(call, true)}
      <CallOutcome {call} direct />
    {:else if call.result && call.parent === null}
      <ToolResultView result={call.result} />
    {/if}
  {:else}
    {#if running}<Loading label="Starting…" />{/if}
  {/each}
  {#each conversation.questions as question (question.id)}
    <QuestionPrompt {question} onanswer={(answer: Answer) => conversation.answer(question.id, answer)} />
  {/each}
  {#if problem}<ProblemNotice {problem} steps={TOOL_STEPS} />{/if}
</section>

<style>
  section {
    gap: 8px;
    padding-top: 8px;
    border-top: 1px solid var(--line);
    font-size: var(--text-sm);
  }
</style>

<script lang="ts">
  import ProblemNotice from './ProblemNotice.svelte';
  import type { Task } from '../loading/task.svelte';

  const { task }: { task: Task } = $props();
</script>

{#if task.problem}
  <!-- The same input would be refused again, so its next step is the form's own button. -->
  <ProblemNotice problem={task.problem} onretry={task.problem.code === 'invalid' ? undefined : task.retry} />
{/if}

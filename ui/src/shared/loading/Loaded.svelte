<script lang="ts" generics="T">
  import type { Snippet } from 'svelte';
  import Loading from '../feedback/Loading.svelte';
  import ProblemNotice from '../feedback/ProblemNotice.svelte';
  import type { Resource } from './resource.svelte';

  interface Props {
    resource: Resource<T>;
    /** Completes "Loading …". */
    what: string;
    children?: Snippet<[T]>;
  }

  const { resource, what, children }: Props = $props();
</script>

{#if resource.problem && !resource.loading}
  <ProblemNotice problem={resource.problem} onretry={resource.load} />
{:else if resource.value === undefined}
  <Loading label="Loading {what}…" />
{:else}
  {@render children?.(resource.value)}
{/if}

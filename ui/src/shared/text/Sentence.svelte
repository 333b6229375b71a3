<script lang="ts">
  const { text }: { text: string } = $props();

  // Rust words its problems for the terminal too, with names and commands in backticks.
  const pieces = $derived(text.split(/`([^`]+)`/));
</script>

{#each pieces as piece, index (index)}
  {#if index % 2 === 1}<code>{piece}</code>{:else}{piece}{/if}
{/each}

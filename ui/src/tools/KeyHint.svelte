<script lang="ts">
  const { text }: { text: string } = $props();
</script>

{#if text.includes('[key]')}<p class="hint">Errand shows your keys as [key]. A file gets the key itself.</p>{/if}

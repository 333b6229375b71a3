<script lang="ts">
  import Disclosure from '../shared/controls/Disclosure.svelte';
  import Arguments from '../tools/Arguments.svelte';

  const { data }: { data: unknown } = $props();
</script>

<Disclosure>
  {#snippet summary()}Unknown part. A newer Errand may be able to show it.{/snippet}
  <Arguments args={data} />
</Disclosure>

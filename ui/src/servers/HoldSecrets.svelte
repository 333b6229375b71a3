<script lang="ts">
  import Row from '../settings/Row.svelte';
  import Switch from '../shared/controls/Switch.svelte';
  import type { Keeping } from './keeping.svelte';

  const TITLE = 'Hold its secrets until quit';

  const { keeping }: { keeping: Keeping } = $props();

  /** Waits for the notice of the refusal, which takes room from the fields. */
  function reveal(element: HTMLElement) {
    requestAnimationFrame(() => element.scrollIntoView());
  }
</script>

{#if keeping.keychainRefused}
  <div {@attach reveal}>
    <Row title={TITLE} detail="They stay in memory, and must be entered again next time.">
      <Switch label={TITLE} checked={keeping.untilQuit} onchange={keeping.hold} />
    </Row>
  </div>
{/if}

<script lang="ts">
  import { request } from '../api/client';
  import Row from '../settings/Row.svelte';
  import Button from '../shared/controls/Button.svelte';
  import { keepFresh, Resource } from '../shared/loading/resource.svelte';
  import { attempt } from '../shared/feedback/toast.svelte';

  const { provider }: { provider: string } = $props();
  const learnt = keepFresh(new Resource(() => request('list_lessons', { provider })), 'settings_changed');

  async function forget(model: string) {
    await request('forget_lessons', { provider, model });
    await learnt.load();
  }
</script>

{#each learnt.value ?? [] as { model, lessons } (model)}
  <Row title="Learnt about {model}" detail={lessons.join(' ')}>
    <Button small aria-label="Forget what was learnt about {model}" onclick={() => attempt(() => forget(model))}>
      Forget
    </Button>
  </Row>
{/each}

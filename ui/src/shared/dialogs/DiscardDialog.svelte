<script lang="ts">
  import Button from '../controls/Button.svelte';
  import Modal from './Modal.svelte';
  import { discarding } from '../unsaved/unsaved.svelte';

  const close = () => (discarding.question = null);

  function discard() {
    const { question } = discarding;
    close();
    question?.proceed();
  }
</script>

{#if discarding.question}
  <Modal title={discarding.question.title} description={discarding.question.description} onclose={close}>
    {#snippet buttons()}
      <Button onclick={close}>Keep editing</Button>
      <Button variant="danger" onclick={discard}>{discarding.question?.action}</Button>
    {/snippet}
  </Modal>
{/if}

<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import type { JsonValue } from '../api/bindings';
  import { onEvent } from '../api/client';
  import GrowingText from '../forms/GrowingText.svelte';
  import type { JsonObject } from '../forms/schema';
  import SchemaFields from '../forms/SchemaFields.svelte';
  import Button from '../shared/controls/Button.svelte';
  import Disclosure from '../shared/controls/Disclosure.svelte';
  import { Play, Square } from '../shared/icons';
  import PlainText from '../shared/text/PlainText.svelte';
  import { attempt } from '../shared/feedback/toast.svelte';
  import { TrialInput } from './trial-input.svelte';
  import { Trial, type Launch } from './trial.svelte';
  import TrialView from './TrialView.svelte';

  interface Props {
    /** That of the tool or script. */
    name: string;
    /** It is read once: key this component on it where it can change. */
    inputSchema: JsonValue;
    /** Sent along with the form's values. */
    fixed?: JsonObject;
    launch: Launch;
  }

  const { name, inputSchema, fixed, launch }: Props = $props();
  const schema = untrack(() => inputSchema);
  const input = untrack(() => TrialInput.for(name, schema, fixed));
  const { form, needsJson, switchEditor } = input;
  const { asJson } = $derived(input);
  let trial = $state.raw<Trial>();

  function run(event: SubmitEvent) {
    event.preventDefault();
    if (trial?.running) return;
    const json = input.take();
    if (json !== undefined) trial = new Trial(launch, json);
  }

  function stop() {
    const current = trial;
    if (current?.running) attempt(() => current.stop());
  }

  onMount(() => {
    const stopListening = onEvent((event) => trial?.receive(event));
    return () => {
      stopListening();
      stop();
    };
  });
</script>

<form class="stack" aria-label="Arguments" onsubmit={run}>
  {#if asJson}
    <GrowingText code rows={4} aria-label="Arguments as JSON" bind:value={input.json} />
    <Disclosure>
      {#snippet summary()}Schema{/snippet}
      <PlainText label="Schema" text={JSON.stringify(schema, null, 2)} />
    </Disclosure>
  {:else if form.rows.length > 0}
    <SchemaFields {form} />
  {:else}
    <p class="hint">It names no arguments.</p>
  {/if}
  <div class="cluster">
    <!-- Not disabled while it runs, which would take the keyboard's place away. -->
    <Button type="submit" variant="primary" icon={Play} aria-disabled={trial?.running}>Run</Button>
    {#if trial?.running}<Button icon={Square} onclick={stop}>Stop</Button>{/if}
    <span></span>
    {#if !needsJson}
      <Button small variant="quiet" onclick={switchEditor}>{asJson ? 'Use the form' : 'Edit as JSON'}</Button>
    {/if}
  </div>
</form>

{#if trial}{#key trial}<TrialView {trial} />{/key}{/if}

<style>
  span {
    flex: 1;
  }

  form :global([aria-disabled='true']) {
    opacity: 0.55;
    cursor: default;
  }
</style>

<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import type { JsonValue } from '../api/bindings';
  import { onEvent } from '../api/client';
  import { SchemaForm } from '../forms/form.svelte';
  import GrowingText from '../forms/GrowingText.svelte';
  import { isComposite, type JsonObject } from '../forms/schema';
  import SchemaFields from '../forms/SchemaFields.svelte';
  import Button from '../shared/Button.svelte';
  import Disclosure from '../shared/Disclosure.svelte';
  import { Play, Square } from '../shared/icons';
  import PlainText from '../shared/PlainText.svelte';
  import { attempt } from '../shared/toast.svelte';
  import { Trial, type Launch } from './trial.svelte';
  import TrialView from './TrialView.svelte';

  interface Props {
    /** It is read once: key this component on it where it can change. */
    inputSchema: JsonValue;
    /** Sent along with the form's values. */
    fixed?: JsonObject;
    launch: Launch;
  }

  const { inputSchema, fixed, launch }: Props = $props();
  const schema = untrack(() => inputSchema);
  const form = new SchemaForm(schema, { allowsEmptyText: true });
  const needsJson = form.rows.length === 0 && isComposite(schema);

  let asJson = $state(needsJson);
  let json = $state('{}');
  let trial = $state.raw<Trial>();
  /** The form's values when they were last copied to the editor, whose edits stay until these change. */
  let copied = '{}';

  function switchEditor() {
    const draft = JSON.stringify({ ...fixed, ...form.draft }, null, 2);
    if (draft !== copied) json = copied = draft;
    asJson = !asJson;
  }

  function run(event: SubmitEvent) {
    event.preventDefault();
    if (trial?.running) return;
    const values = asJson ? undefined : form.read();
    if (asJson || values) trial = new Trial(launch, asJson ? json : JSON.stringify({ ...fixed, ...values }));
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
    <GrowingText code rows={4} aria-label="Arguments as JSON" bind:value={json} />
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

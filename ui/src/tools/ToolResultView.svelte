<script lang="ts">
  import type { ToolResult } from '../api/bindings';
  import Disclosure from '../shared/controls/Disclosure.svelte';
  import PlainText from '../shared/text/PlainText.svelte';
  import Media from './Media.svelte';
  import ResourceView from './ResourceView.svelte';

  interface Props {
    result: ToolResult;
    /** The call's card shows them. */
    hidesImages?: boolean;
  }

  const { result, hidesImages }: Props = $props();
</script>

{#snippet structured()}
  <PlainText label="Structured result" text={JSON.stringify(result.structured, null, 2)} />
{/snippet}

{#each result.content as content, index (index)}
  {#if content.type === 'text'}
    <PlainText label="Result" text={content.text} />
  {:else if content.type === 'resource'}
    <ResourceView resource={content} />
  {:else if content.type !== 'image' || !hidesImages}
    <Media kind={content.type} mimeType={content.mime_type} data={content.data} label="The tool's {content.type}" />
  {/if}
{/each}

{#if result.structured === null}
  {#if result.content.length === 0}<p class="hint">The tool returned nothing.</p>{/if}
{:else if result.content.length === 0}
  {@render structured()}
{:else}
  <!-- It mostly repeats the text. -->
  <Disclosure>
    {#snippet summary()}Structured result{/snippet}
    {@render structured()}
  </Disclosure>
{/if}

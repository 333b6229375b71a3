<script lang="ts">
  import type { ToolResult } from '../api/bindings';
  import PlainText from '../shared/PlainText.svelte';

  const { result }: { result: ToolResult } = $props();
</script>

{#each result.content as content, index (index)}
  {#if content.type === 'text'}
    <PlainText label="Result" text={content.text} />
  {:else if content.type === 'image'}
    <img src="data:{content.mime_type};base64,{content.data}" alt="The tool's result" />
  {:else if content.type === 'audio'}
    <audio controls src="data:{content.mime_type};base64,{content.data}" aria-label="The tool's result"></audio>
  {:else}
    <PlainText label="Resource" text={[content.name, content.uri, content.text].filter(Boolean).join('\n')} />
  {/if}
{:else}
  {#if result.structured === null}
    <p class="hint">The tool returned nothing.</p>
  {:else}
    <PlainText label="Result" text={JSON.stringify(result.structured, null, 2)} />
  {/if}
{/each}

<style>
  img {
    align-self: flex-start;
    max-width: 100%;
    max-height: 360px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    object-fit: contain;
  }
</style>

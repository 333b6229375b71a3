<script lang="ts">
  interface Props {
    kind: 'image' | 'audio';
    mimeType: string;
    /** As base64. */
    data: string;
    label: string;
  }

  const { kind, mimeType, data, label }: Props = $props();
  const src = $derived(`data:${mimeType};base64,${data}`);
  let failed = $state<string>();
</script>

{#if failed === src}
  <p class="hint">
    {kind === 'image' ? "This image can't be shown" : "This sound can't be played"} on this computer ({mimeType}).
  </p>
{:else if kind === 'image'}
  <img {src} alt={label} onerror={() => (failed = src)} />
{:else}
  <audio controls preload="metadata" {src} aria-label={label} onerror={() => (failed = src)}></audio>
{/if}

<style>
  img,
  audio {
    flex: none;
    align-self: flex-start;
    max-width: 100%;
  }

  img {
    max-height: 360px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    object-fit: contain;
  }
</style>

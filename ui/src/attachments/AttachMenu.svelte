<script lang="ts">
  import { DropdownMenu } from 'bits-ui';
  import IconButton from '../shared/IconButton.svelte';
  import { AtSign, FileText, Paperclip } from '../shared/icons';

  const { onfiles, onbrowse }: { onfiles: (files: File[]) => void; onbrowse: () => void } = $props();
  let picker: HTMLInputElement;

  function take() {
    onfiles([...(picker.files ?? [])]);
    // Otherwise the same file could not be picked twice.
    picker.value = '';
  }
</script>

<input bind:this={picker} type="file" multiple hidden onchange={take} />
<DropdownMenu.Root>
  <DropdownMenu.Trigger>
    {#snippet child({ props })}<IconButton {...props} icon={Paperclip} label="Attach" />{/snippet}
  </DropdownMenu.Trigger>
  <DropdownMenu.Portal>
    <DropdownMenu.Content class="popup" side="top" align="start" sideOffset={6} aria-label="Attach">
      <DropdownMenu.Item class="popup-item" onSelect={() => picker.click()}>
        <FileText size={14} />Files or images…
      </DropdownMenu.Item>
      <DropdownMenu.Item class="popup-item" onSelect={onbrowse}>
        <AtSign size={14} />A server's resource…
      </DropdownMenu.Item>
    </DropdownMenu.Content>
  </DropdownMenu.Portal>
</DropdownMenu.Root>

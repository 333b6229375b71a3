<script lang="ts">
  import ActionMenu from '../shared/popup/ActionMenu.svelte';
  import { AtSign, FileText, Paperclip } from '../shared/icons';

  const { onfiles, onbrowse }: { onfiles: (files: File[]) => void; onbrowse: () => void } = $props();
  let picker: HTMLInputElement;
  const actions = [
    { label: 'Files or images…', icon: FileText, run: () => picker.click() },
    { label: "A server's resource…", icon: AtSign, run: () => onbrowse() },
  ];

  function take() {
    onfiles([...(picker.files ?? [])]);
    // Otherwise the same file could not be picked twice.
    picker.value = '';
  }
</script>

<input bind:this={picker} type="file" multiple hidden onchange={take} />
<ActionMenu label="Attach" icon={Paperclip} side="top" {actions} />

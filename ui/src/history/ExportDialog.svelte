<script lang="ts">
  import type { ChatListing, ExportFormat } from '../api/bindings';
  import { request } from '../api/client';
  import Choices from '../shared/controls/Choices.svelte';
  import FormDialog from '../shared/dialogs/FormDialog.svelte';
  import { announce } from '../shared/feedback/toast.svelte';

  const FORMATS: { value: ExportFormat; title: string; detail: string }[] = [
    { value: 'json', title: 'JSON', detail: 'Everything, with all versions and attachments. It imports again.' },
    { value: 'markdown', title: 'Markdown', detail: 'The versions on show, as text for notes and editors.' },
    { value: 'html', title: 'Web page', detail: 'The versions on show, as one HTML file for any browser.' },
  ];

  /** With no chat, it exports them all. */
  const { chat, onclose }: { chat?: ChatListing; onclose: () => void } = $props();
  let format = $state<ExportFormat>('json');

  async function save() {
    const path = await request('export_chats', { chat: chat?.id ?? null, format });
    if (path) announce({ title: 'Exported.', detail: path });
  }
</script>

<FormDialog
  title={chat ? 'Export chat' : 'Export all chats'}
  description={chat?.title}
  action="Export"
  onsubmit={save}
  {onclose}
>
  <Choices label="Format" options={FORMATS} value={format} onchange={(value: ExportFormat) => (format = value)} />
</FormDialog>

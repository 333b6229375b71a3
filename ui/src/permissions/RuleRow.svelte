<script lang="ts">
  import type { RuleView, ToolSpec } from '../api/bindings';
  import { request } from '../api/client';
  import Row from '../settings/Row.svelte';
  import Badge from '../shared/feedback/Badge.svelte';
  import Button from '../shared/controls/Button.svelte';
  import IconButton from '../shared/controls/IconButton.svelte';
  import { Trash } from '../shared/icons';
  import { attempt } from '../shared/feedback/toast.svelte';

  const { rule, tools }: { rule: RuleView; tools: ToolSpec[] } = $props();
  const { subject, chat } = $derived(rule);
  const allowed = $derived(rule.effect === 'allow');

  const title = $derived.by(() => {
    if (subject.type === 'server_read_only') return `Read-only tools of ${subject.name}`;
    const tool = tools.find(({ name }) => name === subject.name);
    if (!tool) return subject.name;
    return tool.server === null ? tool.title : `${tool.title} (${tool.server})`;
  });

  const reverse = () => request('set_rule', { subject, effect: allowed ? 'deny' : 'allow' });
  const remove = () => request('remove_rule', { subject, chat });
</script>

<Row {title} detail={chat === null ? 'In every chat' : `In “${rule.chat_title ?? chat}”`}>
  <Badge tone={allowed ? 'success' : 'danger'}>{allowed ? 'Allowed' : 'Denied'}</Badge>
  {#if chat === null}<Button small onclick={() => attempt(reverse)}>{allowed ? 'Deny' : 'Allow'} instead</Button>{/if}
  <IconButton icon={Trash} label="Remove rule" onclick={() => attempt(remove)} />
</Row>

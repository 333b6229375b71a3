<script lang="ts">
  import type { RuleEffect, RuleView } from '../api/bindings';
  import { request } from '../api/client';
  import Card from '../settings/Card.svelte';
  import Page from '../settings/Page.svelte';
  import Button from '../shared/controls/Button.svelte';
  import EmptyState from '../shared/feedback/EmptyState.svelte';
  import { Ban, Check, ShieldCheck, type Icon } from '../shared/icons';
  import Loaded from '../shared/loading/Loaded.svelte';
  import Picker from '../shared/popup/Picker.svelte';
  import { keepFresh, Resource } from '../shared/loading/resource.svelte';
  import { attempt } from '../shared/feedback/toast.svelte';
  import RuleRow from './RuleRow.svelte';

  const rules = keepFresh(new Resource(() => request('list_rules')), 'settings_changed');
  const tools = keepFresh(new Resource(() => request('list_tools')), 'servers_changed');
  const known = $derived(tools.value ?? []);
  const choices = $derived(
    known.map(({ name, title, server }) => ({ value: name, label: title, note: server ?? 'Built in' })),
  );

  function add(name: string, effect: RuleEffect) {
    attempt(() => request('set_rule', { subject: { type: 'tool', name }, effect }));
  }
</script>

{#snippet newRule(effect: RuleEffect, label: string, icon: Icon)}
  <Picker label="Search tools" {choices} onopen={tools.load} onchoose={(name: string) => add(name, effect)}>
    {#snippet trigger(props)}<Button {...props} small {icon}>{label}</Button>{/snippet}
    <Loaded resource={tools} what="tools" />
  </Picker>
{/snippet}

<Page
  title="Permissions"
  description="Errand's own read-only tools run at once. Every other tool asks first, unless a rule here answers for you. A denial always wins."
>
  {#snippet actions()}
    {@render newRule('allow', 'Allow a tool', Check)}
    {@render newRule('deny', 'Deny a tool', Ban)}
  {/snippet}

  <Loaded resource={rules} what="rules">
    {#snippet children(list: RuleView[])}
      <Card>
        {#each list as rule (JSON.stringify([rule.subject, rule.chat]))}
          <RuleRow {rule} tools={known} />
        {:else}
          <div>
            <EmptyState
              icon={ShieldCheck}
              title="No rules yet"
              detail="When you allow a tool for a chat or always, the rule appears here."
            />
          </div>
        {/each}
      </Card>
    {/snippet}
  </Loaded>
</Page>

<script lang="ts">
  import type { FlowResult } from '../api/bindings';
  import { request } from '../api/client';
  import CardFrame from '../cards/CardFrame.svelte';
  import Clamp from '../cards/Clamp.svelte';
  import Page from '../settings/Page.svelte';
  import Badge from '../shared/feedback/Badge.svelte';
  import Button from '../shared/controls/Button.svelte';
  import EmptyState from '../shared/feedback/EmptyState.svelte';
  import { Bell, CircleAlert, Inbox } from '../shared/icons';
  import Loaded from '../shared/loading/Loaded.svelte';
  import { navigation } from '../shared/state/navigation.svelte';
  import { keepFresh, Resource } from '../shared/loading/resource.svelte';
  import { dateAndTime } from './words';

  const results = keepFresh(new Resource(() => request('latest_results')), 'scripts_changed');
</script>

<Page title="Latest results" description="What your flows had to tell you, the newest first.">
  <Loaded resource={results} what="results">
    {#snippet children(all: FlowResult[])}
      {#each all as { at, script, title, text, is_failure }, index (all.length - index)}
        <CardFrame kind="Result" icon={is_failure ? CircleAlert : Bell} {title} subtitle="{script} · {dateAndTime(at)}">
          {#snippet aside()}
            {#if is_failure}<Badge tone="danger">Failed</Badge>{/if}
            <Button small variant="quiet" onclick={() => navigation.openScript(script)}>Open the flow</Button>
          {/snippet}
          <Clamp><p class="card-text" dir="auto">{text}</p></Clamp>
        </CardFrame>
      {:else}
        <EmptyState
          icon={Inbox}
          title="No results yet"
          detail="A flow's notifications land here when it has no chat to write in, and so do a scheduled flow's failures."
        />
      {/each}
    {/snippet}
  </Loaded>
</Page>

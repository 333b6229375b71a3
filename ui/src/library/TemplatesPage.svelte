<script lang="ts">
  import type { Template } from '../api/bindings';
  import { request } from '../api/client';
  import Card from '../settings/Card.svelte';
  import Page from '../settings/Page.svelte';
  import Row from '../settings/Row.svelte';
  import Badge from '../shared/feedback/Badge.svelte';
  import Button from '../shared/controls/Button.svelte';
  import Loaded from '../shared/loading/Loaded.svelte';
  import { keepFresh, Resource } from '../shared/loading/resource.svelte';
  import { drafts } from './editor/drafts.svelte';
  import { capitalised, KINDS } from './words';

  const templates = keepFresh(new Resource(() => request('list_templates')));
</script>

<Page
  title="Templates"
  description="Start from one that works. A tool does one job, a flow joins steps and can run on a schedule, and a handler reacts to what happens in a chat."
>
  <Loaded resource={templates} what="templates">
    {#snippet children(all: Template[])}
      <Card>
        {#each all as { id, script } (id)}
          <Row title={capitalised(id.replaceAll('_', ' '))} detail={script.description}>
            <Badge>{KINDS[script.kind].title}</Badge>
            <Button small onclick={() => drafts.edit(script)}>Use</Button>
          </Row>
        {/each}
      </Card>
    {/snippet}
  </Loaded>
</Page>

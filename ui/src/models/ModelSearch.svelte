<script lang="ts">
  import type { Snippet } from 'svelte';
  import { request } from '../api/client';
  import Loaded from '../shared/loading/Loaded.svelte';
  import Picker from '../shared/popup/Picker.svelte';
  import { Resource } from '../shared/loading/resource.svelte';

  interface Props {
    provider: string;
    except?: string[];
    onchoose: (model: string) => void;
    trigger: Snippet<[Record<string, unknown>]>;
  }

  const { provider, except = [], onchoose, trigger }: Props = $props();
  const models = new Resource(() => request('list_models', { provider }));
  const choices = $derived(
    [...new Set(models.value)].filter((model) => !except.includes(model)).map((value) => ({ value, label: value })),
  );
</script>

<Picker label="Search models, or type an id" {choices} acceptsAny onopen={models.load} {onchoose} {trigger}>
  <Loaded resource={models} what="models" />
</Picker>

<script lang="ts">
  import type { Decision } from '../api/bindings';
  import Button from '../shared/controls/Button.svelte';

  interface Props {
    label: string;
    /** The prompt's main answer, as against that for one call of several. */
    main?: boolean;
    disabled: boolean;
    ondecide: (decision: Decision) => void;
  }

  const { label, main = false, disabled, ondecide }: Props = $props();
  const shared = $derived({ small: !main, disabled });
</script>

<div class="cluster" role="group" aria-label={label}>
  <Button {...shared} variant={main ? 'primary' : 'secondary'} onclick={() => ondecide('once')}>Allow once</Button>
  <Button {...shared} onclick={() => ondecide('chat')}>For this chat</Button>
  <Button {...shared} onclick={() => ondecide('always')}>Always</Button>
  <span></span>
  <Button {...shared} onclick={() => ondecide('deny')}>Deny</Button>
</div>

<style>
  span {
    flex: 1;
  }
</style>

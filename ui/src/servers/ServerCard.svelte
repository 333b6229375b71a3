<script lang="ts">
  import type { ServerView } from '../api/bindings';
  import { request } from '../api/client';
  import Card from '../settings/Card.svelte';
  import ActionMenu from '../shared/ActionMenu.svelte';
  import Button from '../shared/Button.svelte';
  import Disclosure from '../shared/Disclosure.svelte';
  import { count } from '../shared/format';
  import { FileText, Pencil, RotateCw, Trash, Wrench } from '../shared/icons';
  import ProblemNotice from '../shared/ProblemNotice.svelte';
  import { attempt } from '../shared/toast.svelte';
  import ToolList from '../tools/ToolList.svelte';
  import ServerLog from './ServerLog.svelte';
  import ServerState from './ServerState.svelte';
  import { summary } from './form';
  import ServerSwitch from './ServerSwitch.svelte';

  interface Props {
    server: ServerView;
    onedit: () => void;
    onremove: () => void;
  }

  const { server, onedit, onremove }: Props = $props();
  const command = $derived(server.transport && summary(server.transport));

  function restart() {
    attempt(() => request('restart_server', { name: server.name }));
  }
</script>

<Card label={server.name}>
  <div class="stack">
    <header>
      <div class="names">
        <div class="cluster">
          <h2 class="truncate">{server.name}</h2>
          <ServerState {server} />
        </div>
        {#if command}<p class="hint truncate" title={command}><code>{command}</code></p>{/if}
      </div>
      <ServerSwitch {server} />
      <ActionMenu
        label="Actions for {server.name}"
        actions={[
          { label: 'Edit', icon: Pencil, run: onedit },
          ...(server.state === 'disabled' ? [] : [{ label: 'Restart', icon: RotateCw, run: restart }]),
          { label: 'Remove', icon: Trash, danger: true, run: onremove },
        ]}
      />
    </header>
    {#if 'problem' in server}
      <ProblemNotice problem={server.problem} tone={server.state === 'failed' ? 'danger' : 'warning'}>
        <Button small icon={Pencil} onclick={onedit}>Edit</Button>
        <Button small icon={RotateCw} onclick={restart}>Restart</Button>
      </ProblemNotice>
    {/if}
  </div>

  <div class="details">
    <Disclosure>
      {#snippet summary()}<Wrench size={15} />{count(server.tools.length, 'tool')}{/snippet}
      <ToolList tools={server.tools} />
    </Disclosure>
    <Disclosure>
      {#snippet summary()}<FileText size={15} />Log{/snippet}
      <ServerLog name={server.name} />
    </Disclosure>
  </div>
</Card>

<style>
  header {
    display: flex;
    align-items: center;
    gap: 10px;
  }

  .names {
    display: grid;
    flex: 1;
    gap: 2px;
    min-width: 0;
  }

  div.details {
    padding-block: 6px;
  }
</style>

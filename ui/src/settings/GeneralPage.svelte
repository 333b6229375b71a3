<script lang="ts">
  import type { AppStatus, Theme } from '../api/bindings';
  import { request } from '../api/client';
  import ChatSettingsCard from '../models/ChatSettingsCard.svelte';
  import Choices from '../shared/controls/Choices.svelte';
  import CopyButton from '../shared/controls/CopyButton.svelte';
  import Disclosure from '../shared/controls/Disclosure.svelte';
  import NumberInput from '../shared/controls/NumberInput.svelte';
  import Switch from '../shared/controls/Switch.svelte';
  import { Task } from '../shared/loading/task.svelte';
  import TaskProblem from '../shared/feedback/TaskProblem.svelte';
  import UndoLimitsCard from '../undo/UndoLimitsCard.svelte';
  import BackgroundCard from './BackgroundCard.svelte';
  import Card from './Card.svelte';
  import GrantedFolders from './GrantedFolders.svelte';
  import Page from './Page.svelte';
  import Row from './Row.svelte';

  const THEMES: { value: Theme; title: string }[] = [
    { value: 'system', title: 'System' },
    { value: 'light', title: 'Light' },
    { value: 'dark', title: 'Dark' },
  ];

  const { status }: { status: AppStatus } = $props();
  const task = new Task();

  const folders = $derived([
    { title: 'Workspace', path: status.workspace },
    { title: 'Settings and server list', path: status.config_folder },
    { title: 'History and logs', path: status.data_folder },
  ]);
</script>

<Page title="General" description="Errand {status.version}">
  <TaskProblem {task} />
  <Card>
    <Row title="Theme" detail="System follows your desktop.">
      <Choices
        label="Theme"
        options={THEMES}
        value={status.theme}
        onchange={(theme: Theme) => task.run(() => request('set_theme', { theme }))}
      />
    </Row>
    <Row
      title="Offline mode"
      detail={status.offline_from_env
        ? 'Set by ERRAND_OFFLINE.'
        : 'Errand connects only to this computer. Tool servers make their own connections.'}
    >
      <Switch
        label="Offline mode"
        checked={status.offline}
        disabled={status.offline_from_env}
        onchange={(offline: boolean) => task.run(() => request('set_offline', { offline }))}
      />
    </Row>
  </Card>

  <h2>Folders</h2>
  <GrantedFolders />

  <h2>Chats</h2>
  <ChatSettingsCard />

  <h2>In the background</h2>
  <BackgroundCard />

  <Disclosure>
    {#snippet summary()}Limits, and where things are kept{/snippet}
    <Card>
      <Row title="Tool rounds" detail="After this many, a reply asks whether to go on.">
        <NumberInput
          label="Tool rounds"
          min={1}
          max={10_000}
          value={status.max_rounds}
          onchange={(rounds: number) => task.run(() => request('set_max_rounds', { rounds }))}
        />
      </Row>
    </Card>
    <UndoLimitsCard />
    <Card>
      {#each folders as { title, path } (title)}
        <Row {title} detail={path}><CopyButton text={path} label="Copy path" /></Row>
      {/each}
    </Card>
  </Disclosure>
</Page>

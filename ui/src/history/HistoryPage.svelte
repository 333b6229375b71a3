<script lang="ts">
  import { getCommands } from '../commands/commands.svelte';
  import Card from '../settings/Card.svelte';
  import Page from '../settings/Page.svelte';
  import Row from '../settings/Row.svelte';
  import Button from '../shared/controls/Button.svelte';
  import { count } from '../shared/text/format';
  import { Download, Upload } from '../shared/icons';
  import ProblemNotice from '../shared/feedback/ProblemNotice.svelte';
  import BackupList from './BackupList.svelte';
  import { importing } from './importing.svelte';
  import ImportOutcome from './ImportOutcome.svelte';

  const commands = getCommands();
  const { task, progress, report } = $derived(importing);
</script>

<Page title="History" description="Your chats are kept on this computer, and are yours to take anywhere.">
  <Card>
    <Row title="Export" detail="All chats outside the trash, as JSON, Markdown or a web page.">
      <Button small icon={Download} onclick={() => commands.run('export')}>Export…</Button>
    </Row>
    <Row title="Import" detail="An export from Errand, ChatGPT or Claude, or the Streamlit app's database.">
      <Button small disabled={task.busy} onclick={() => importing.start('folder')}>From a folder…</Button>
      <Button small icon={Upload} busy={task.busy} onclick={() => importing.start('file')}>Import…</Button>
    </Row>
    {#if progress}
      <div>
        <progress value={progress.fraction} aria-label="Import"></progress>
        <p class="hint">Importing: {count(progress.chats, 'chat')} so far</p>
      </div>
    {:else if task.problem}
      <div><ProblemNotice problem={task.problem} onretry={task.retry} /></div>
    {:else if report}
      <ImportOutcome {report} />
    {/if}
  </Card>
  <BackupList />
</Page>

<style>
  progress {
    width: 100%;
    accent-color: var(--accent);
  }
</style>

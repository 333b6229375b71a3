<script lang="ts">
  import { tick, type Snippet } from 'svelte';
  import type { ServerPrompt, ServerResource, Usage } from '../api/bindings';
  import { request } from '../api/client';
  import AttachMenu from '../attachments/AttachMenu.svelte';
  import Button from '../shared/controls/Button.svelte';
  import type { DeferredCode } from '../shared/loading/deferred-code';
  import Deferred from '../shared/loading/Deferred.svelte';
  import Loading from '../shared/feedback/Loading.svelte';
  import ProblemNotice from '../shared/feedback/ProblemNotice.svelte';
  import { keepFresh, Resource } from '../shared/loading/resource.svelte';
  import { Task } from '../shared/loading/task.svelte';
  import TaskProblem from '../shared/feedback/TaskProblem.svelte';
  import type { Trigger } from './completion.svelte';
  import Composer from './Composer.svelte';
  import { promptCommand } from './offers';
  import { fillTemplate, templateParts } from './template';
  import ToolsMenu from './ToolsMenu.svelte';
  import type { Unsent } from './unsent.svelte';
  import type { ValuesQuestion } from './values';

  interface Props {
    unsent: Unsent;
    placeholder: string;
    usage?: Usage | null;
    running: boolean;
    sending: boolean;
    onsend: () => void;
    onstop: () => void;
    escapeStops: boolean;
    onpage: (direction: 1 | -1) => void;
    /** The model picker. */
    children: Snippet;
  }

  const { unsent, children, ...rest }: Props = $props();
  const commands = keepFresh(new Resource(() => request('list_commands')), 'scripts_changed', 'library_changed');
  const prompts = keepFresh(new Resource(() => request('list_prompts')), 'servers_changed');
  const resources = keepFresh(new Resource(() => request('list_resources')), 'servers_changed');
  let composer = $state<{ focus: () => void }>();
  let dialog = $state.raw<ValuesQuestion | 'resources' | 'instructions'>();
  let prompting = $state.raw<{ task: Task; unsent: Unsent }>();

  export function focus() {
    composer?.focus();
  }

  function closeDialog() {
    dialog = undefined;
    void tick().then(focus);
  }

  function refresh(kind: Trigger['kind']) {
    for (const list of kind === 'command' ? [commands, prompts] : [resources]) void list.load();
  }

  function browse() {
    refresh('resource');
    dialog = 'resources';
  }

  function attach({ server, uri, title, is_template }: ServerResource) {
    const { tray } = unsent;
    const fields = is_template ? templateParts(uri) : [];
    if (fields.length === 0) {
      closeDialog();
      void tray.load(title, () => request('attach_resource', { server, uri }));
      return;
    }
    const submit = async (values: Record<string, string>) =>
      tray.add(await request('attach_resource', { server, uri: fillTemplate(uri, values) }));
    dialog = { title, description: uri, action: 'Attach', fields, submit };
  }

  function usePrompt(prompt: ServerPrompt) {
    const { server, name, title, description, arguments: fields } = prompt;
    const [target, command] = [unsent, promptCommand(prompt)];
    target.text = command;

    /** The prompt takes the command's place, and whatever was typed meanwhile stays. */
    async function submit(values: Record<string, string>) {
      const { text, attachments } = await request('get_prompt', { server, name, arguments: values });
      target.text = text + (target.text.startsWith(command) ? target.text.slice(command.length) : target.text);
      target.tray.add(attachments);
    }

    if (fields.length > 0) {
      dialog = { title: title || command, description, action: 'Use prompt', fields, submit };
    } else if (!prompting?.task.busy) {
      prompting = { task: new Task(), unsent };
      void prompting.task.run(() => submit({}));
    }
  }
</script>

{#if commands.problem}<ProblemNotice problem={commands.problem} onretry={commands.load} />{/if}
{#if prompting?.unsent === unsent && unsent.text.startsWith('/')}
  {#if prompting.task.busy}<Loading label="Getting the prompt…" />{/if}
  <TaskProblem task={prompting.task} />
{/if}
{#if unsent.saveProblem && (unsent.text || unsent.tray.items.length > 0)}
  <p class="cluster hint" role="status">
    This draft is not saved. {unsent.saveProblem.message}
    <Button small variant="quiet" onclick={unsent.save}>Save again</Button>
  </p>
{/if}
<Composer
  bind:this={composer}
  bind:draft={() => unsent.text, (text: string) => (unsent.text = text)}
  {...rest}
  tray={unsent.tray}
  commands={commands.value}
  prompts={prompts.value}
  resources={resources.value}
  onlist={refresh}
  onprompt={usePrompt}
  onresource={attach}
>
  <AttachMenu
    onfiles={(files: File[]) => {
      unsent.tray.addFiles(files);
      focus();
    }}
    onbrowse={browse}
  />
  {@render children()}
  <ToolsMenu options={unsent.options} oninstructions={() => (dialog = 'instructions')} />
</Composer>

{#if dialog}<Deferred>
    {#snippet children({ InstructionsDialog, ResourceBrowser, ValuesDialog }: DeferredCode)}
      {#if dialog === 'resources'}
        <ResourceBrowser {resources} onchoose={attach} onclose={closeDialog} />
      {:else if dialog === 'instructions'}
        <InstructionsDialog
          title="Instructions for this chat"
          description="The model gets these with every message here, besides your instructions for all chats."
          placeholder="Answer in Spanish, and keep it short."
          saved={unsent.options.value?.instructions ?? ''}
          onsave={(instructions: string) => unsent.options.change(() => ({ instructions }))}
          onclose={closeDialog}
        />
      {:else if dialog}
        <ValuesDialog question={dialog} onclose={closeDialog} />
      {/if}
    {/snippet}
  </Deferred>{/if}

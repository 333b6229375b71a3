<script lang="ts">
  import type { ScriptLimits, ScriptSettings, Trust } from '../../api/bindings';
  import { request } from '../../api/client';
  import Card from '../../settings/Card.svelte';
  import Page from '../../settings/Page.svelte';
  import Row from '../../settings/Row.svelte';
  import Button from '../../shared/controls/Button.svelte';
  import Choices from '../../shared/controls/Choices.svelte';
  import Disclosure from '../../shared/controls/Disclosure.svelte';
  import { LibraryBig } from '../../shared/icons';
  import { oneAtATime } from '../../shared/loading/in-turn';
  import Loaded from '../../shared/loading/Loaded.svelte';
  import { navigation } from '../../shared/state/navigation.svelte';
  import NumberInput from '../../shared/controls/NumberInput.svelte';
  import { keepFresh, Resource } from '../../shared/loading/resource.svelte';
  import { attempt } from '../../shared/feedback/toast.svelte';
  import ModelExceptions from './ModelExceptions.svelte';
  import { TRUST_LEVELS } from './trust';

  /** The ranges are Rust's. Given here too, a wrong number is refused at its field. */
  const LIMITS: { key: keyof ScriptLimits; title: string; detail: string; min: number; max: number }[] = [
    { key: 'cpu_seconds', title: 'Processor time', detail: 'In seconds.', min: 0.1, max: 3600 },
    {
      key: 'total_seconds',
      title: 'Time in all',
      detail: 'In seconds. Waiting for you is not counted.',
      min: 0.1,
      max: 86_400,
    },
    { key: 'memory_mib', title: 'Memory', detail: 'In MiB.', min: 2, max: 4096 },
    { key: 'calls', title: 'Tool calls', detail: 'In one run.', min: 0, max: 10_000 },
    {
      key: 'output_kib',
      title: 'Output',
      detail: 'In KiB, for the logs and the result together.',
      min: 1,
      max: 16_384,
    },
    { key: 'depth', title: 'Nesting', detail: 'How deep scripts may call scripts.', min: 1, max: 32 },
  ];

  const settings = keepFresh(new Resource(() => request('script_settings')), 'settings_changed');
  const inTurn = oneAtATime();

  function change(edit: (before: ScriptSettings) => Partial<ScriptSettings>) {
    async function save() {
      const before = await request('script_settings');
      await request('set_script_settings', { settings: { ...before, ...edit(before) } });
    }
    attempt(() => inTurn(save));
  }

  function setLimit(key: keyof ScriptLimits, value: number) {
    change(({ limits }) => ({ limits: { ...limits, [key]: value } }));
  }

  function setException(model: string, trust: Trust | null) {
    change(({ models }) => {
      const others = Object.fromEntries(Object.entries(models).filter(([name]) => name !== model));
      return { models: trust ? { ...others, [model]: trust } : others };
    });
  }
</script>

<Page title="Scripts" description="Code runs in a sandbox with no files and no network. Tools are its only way out.">
  {#snippet actions()}
    <Button small icon={LibraryBig} onclick={() => navigation.openLibrary()}>Open the Library</Button>
  {/snippet}
  <Loaded resource={settings} what="the settings">
    {#snippet children({ trust, models, limits }: ScriptSettings)}
      <h2>Trust in models' code</h2>
      <Card>
        <div>
          <Choices
            label="For all models"
            options={TRUST_LEVELS}
            value={trust}
            onchange={(level: Trust) => change(() => ({ trust: level }))}
          />
        </div>
        <ModelExceptions {models} {trust} onchange={setException} />
      </Card>

      <Disclosure>
        {#snippet summary()}Limits of one run{/snippet}
        <Card>
          {#each LIMITS as { key, title, detail, min, max } (key)}
            <Row {title} {detail}>
              <NumberInput
                label={title}
                {min}
                {max}
                value={limits[key]}
                onchange={(value: number) => setLimit(key, value)}
              />
            </Row>
          {/each}
        </Card>
      </Disclosure>
    {/snippet}
  </Loaded>
</Page>

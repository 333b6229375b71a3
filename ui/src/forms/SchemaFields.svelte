<script lang="ts">
  import type { SchemaForm } from './form.svelte';
  import SchemaField from './SchemaField.svelte';

  const { form }: { form: SchemaForm } = $props();

  function leadToFault(fields: HTMLElement) {
    if (form.refusals > 0) fields.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus();
  }
</script>

<div class="stack" {@attach leadToFault}>
  {#each form.rows as row (row.field.name)}
    <SchemaField
      field={row.field}
      bind:entry={() => row.entry, (entry: string) => form.enter(row, entry)}
      fault={row.fault}
    />
  {/each}
</div>

<style>
  div {
    gap: 12px;
  }
</style>

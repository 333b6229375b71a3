<script lang="ts">
  import type { AppStatus } from '../api/bindings';
  import KeysPage from '../keys/KeysPage.svelte';
  import ScriptSettingsPage from '../library/settings/ScriptSettingsPage.svelte';
  import ModelPage from '../models/ModelPage.svelte';
  import PermissionsPage from '../permissions/PermissionsPage.svelte';
  import ServersPage from '../servers/ServersPage.svelte';
  import ServicesPage from '../services/ServicesPage.svelte';
  import {
    ArrowLeft,
    Code,
    Cpu,
    Globe,
    KeyRound,
    Plug,
    ShieldCheck,
    SlidersHorizontal,
    type Icon,
  } from '../shared/icons';
  import { navigation, type SettingsPage } from '../shared/navigation.svelte';
  import NavItem from '../shared/NavItem.svelte';
  import SidePanel from '../shared/SidePanel.svelte';
  import GeneralPage from './GeneralPage.svelte';

  const PAGES: { id: SettingsPage; label: string; icon: Icon }[] = [
    { id: 'model', label: 'Model', icon: Cpu },
    { id: 'keys', label: 'Keys', icon: KeyRound },
    { id: 'services', label: 'Services', icon: Globe },
    { id: 'servers', label: 'Servers', icon: Plug },
    { id: 'permissions', label: 'Permissions', icon: ShieldCheck },
    { id: 'scripts', label: 'Scripts', icon: Code },
    { id: 'general', label: 'General', icon: SlidersHorizontal },
  ];

  const { page, status }: { page: SettingsPage; status: AppStatus } = $props();
</script>

<SidePanel label="Settings">
  <NavItem icon={ArrowLeft} label="Back to chats" onclick={() => navigation.closeSettings()} />
  <p>Settings</p>
  {#each PAGES as { id, label, icon } (id)}
    <NavItem {icon} {label} current={id === page} onclick={() => navigation.openSettings(id)} />
  {/each}
</SidePanel>

{#if page === 'model'}
  <ModelPage active={status.provider} />
{:else if page === 'keys'}
  <KeysPage />
{:else if page === 'services'}
  <ServicesPage />
{:else if page === 'servers'}
  <ServersPage />
{:else if page === 'permissions'}
  <PermissionsPage />
{:else if page === 'scripts'}
  <ScriptSettingsPage />
{:else}
  <GeneralPage {status} />
{/if}

<style>
  p {
    margin: 14px 10px 4px;
    color: var(--muted);
    font-size: var(--text-xs);
    font-weight: 500;
  }
</style>

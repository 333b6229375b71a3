import type { ProblemCode } from '../api/bindings';
import type { SettingsPage } from './navigation.svelte';

interface NextStep {
  label: string;
  page: SettingsPage;
}

/** Where each kind of problem is put right. Those with none can only be tried again. */
export const NEXT_STEPS: Record<ProblemCode, NextStep | null> = {
  no_key: { label: 'Add a key', page: 'model' },
  bad_key: { label: 'Change the key', page: 'model' },
  quota: { label: 'Model settings', page: 'model' },
  network: { label: 'Model settings', page: 'model' },
  service: { label: 'Model settings', page: 'model' },
  model_unavailable: { label: 'Choose a model', page: 'model' },
  offline: { label: 'Offline setting', page: 'general' },
  keychain: { label: 'Open Keys', page: 'keys' },
  config: { label: 'Show the folders', page: 'general' },
  storage: { label: 'Show the folders', page: 'general' },
  server: { label: 'Open Servers', page: 'servers' },
  not_granted: { label: 'Show the folders', page: 'general' },
  busy: null,
  not_found: null,
  invalid: null,
  declined: null,
  internal: null,
};

import type { ProblemCode } from '../../api/bindings';
import type { SettingsPage } from '../state/navigation.svelte';

interface NextStep {
  label: string;
  page: SettingsPage | 'library';
}

export type NextSteps = Record<ProblemCode, NextStep | null>;

/** Where each kind of problem is put right. Those with none can only be tried again. */
export const NEXT_STEPS: NextSteps = {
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
  damaged: { label: 'Open History', page: 'history' },
  server: { label: 'Open Servers', page: 'servers' },
  sign_in: { label: 'Open Servers', page: 'servers' },
  context_full: { label: 'Model settings', page: 'model' },
  not_granted: { label: 'Show the folders', page: 'general' },
  no_home: { label: 'Set home location', page: 'services' },
  needs_review: { label: 'Open the Library', page: 'library' },
  busy: null,
  not_found: null,
  invalid: null,
  declined: null,
  internal: null,
};

const SERVICES: NextStep = { label: 'Service settings', page: 'services' };

/** The same for a tool's problems, where the key or the service at fault is not the model's. */
export const TOOL_STEPS: NextSteps = {
  ...NEXT_STEPS,
  no_key: { label: 'Add a key', page: 'services' },
  bad_key: { label: 'Change the key', page: 'services' },
  quota: SERVICES,
  network: SERVICES,
  service: SERVICES,
  config: SERVICES,
};

import type { ProviderView } from '../api/bindings';
import type { Choice } from '../shared/popup/choice';

const valueOf = (provider: string, model: string | null) => JSON.stringify({ provider, model });

export function readChoice(value: string): { provider: string; model: string | null } {
  return JSON.parse(value) as ReturnType<typeof readChoice>;
}

/** A provider's part of the picker. Its chosen model is there even if the server doesn't list it. */
export function modelChoices(provider: ProviderView, listed: string[], isActive: boolean): Choice[] {
  const models = new Set([null, ...(provider.model === null ? [] : [provider.model]), ...listed]);
  return [...models].map((model) => ({
    value: valueOf(provider.id, model),
    label: model ?? 'Automatic',
    note: model === null ? (provider.working_model ?? 'The first model that works') : undefined,
    group: provider.name,
    keywords: provider.name,
    chosen: isActive && model === provider.model,
  }));
}

export function typedChoice({ id, name }: ProviderView, model: string, isOneOfSeveral: boolean): Choice {
  return { value: valueOf(id, model), label: `Use “${model}”`, note: isOneOfSeveral ? `at ${name}` : undefined };
}

import { Resource } from './resource.svelte';

export type DeferredCode = typeof import('../../deferred');

export const deferredCode = new Resource<DeferredCode>(() => import('../../deferred'));

export function fetchDeferredCode(): void {
  if (!deferredCode.value && !deferredCode.loading) void deferredCode.load();
}

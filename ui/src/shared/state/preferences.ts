import { request } from '../../api/client';
import { Resource } from '../loading/resource.svelte';

/** Shared, so that a chat full of cards asks once. The shell keeps it fresh. */
export const preferences = new Resource(() => request('preferences'));

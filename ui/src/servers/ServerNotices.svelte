<script lang="ts">
  import type { ServerView } from '../api/bindings';
  import { request } from '../api/client';
  import Button from '../shared/controls/Button.svelte';
  import { LogIn, Pencil, RotateCw } from '../shared/icons';
  import Notice from '../shared/feedback/Notice.svelte';
  import ProblemNotice from '../shared/feedback/ProblemNotice.svelte';
  import { attempt } from '../shared/feedback/toast.svelte';
  import { needsSignIn, signIn, signIns } from './sign-in.svelte';

  interface Props {
    server: ServerView;
    onedit: () => void;
    onrestart: () => void;
  }

  const { server, onedit, onrestart }: Props = $props();
  const latest = $derived(signIns.get(server.name));
  const signedOut = $derived(needsSignIn(server));
  const failure = $derived(signedOut ? latest?.task.problem : null);
</script>

{#if latest?.task.busy}
  <Notice tone="info" title="Waiting for you to sign in…" detail="Finish in your browser, and then come back here.">
    {#snippet actions()}
      <Button small onclick={() => attempt(() => request('cancel_sign_in'))}>Cancel</Button>
    {/snippet}
  </Notice>
{:else if 'problem' in server}
  {const serious = $derived(signedOut ? Boolean(failure) : server.state === 'failed')}
  <ProblemNotice problem={failure ?? server.problem} tone={serious ? 'danger' : 'warning'}>
    {#if signedOut}
      <Button small variant="primary" icon={LogIn} onclick={() => signIn(server.name)}>Sign in</Button>
    {/if}
    {#if server.transport}<Button small icon={Pencil} onclick={onedit}>Edit</Button>{/if}
    {#if !signedOut}<Button small icon={RotateCw} onclick={onrestart}>Restart</Button>{/if}
  </ProblemNotice>
{:else if latest?.caveat && server.is_signed_in}
  <Notice
    tone="warning"
    title="You are signed in only until Errand quits."
    detail="{latest.caveat.message} {latest.caveat.fix}"
    ondismiss={() => signIns.delete(server.name)}
  />
{/if}

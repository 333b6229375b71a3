<script lang="ts">
  import Loaded from '../../shared/loading/Loaded.svelte';
  import { keepFresh, Resource } from '../../shared/loading/resource.svelte';
  import { heightOf, type Plot } from './plot';

  const { plot, label }: { plot: Plot; label: string } = $props();
  const library = keepFresh(new Resource(() => import('./draw')));
</script>

<div class="band">
  <!-- It has its height before the library comes, so that the chat doesn't jump. -->
  <div class={['frame', plot.kind]} style:height="{heightOf(plot)}px">
    <Loaded resource={library} what="the chart">
      {#snippet children({ drawChart }: typeof import('./draw'))}
        <div class="picture" role="img" aria-label={label}>
          <canvas {@attach (canvas: HTMLCanvasElement) => drawChart(canvas, plot)}></canvas>
        </div>
      {/snippet}
    </Loaded>
  </div>
</div>

<style>
  .band {
    padding: 14px 16px 10px;
  }

  .frame {
    position: relative;
  }

  /* Keeps the legend near the pie. */
  .pie {
    max-width: 560px;
    margin-inline: auto;
  }

  .picture {
    position: absolute;
    inset: 0;
  }
</style>

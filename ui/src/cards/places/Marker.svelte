<script lang="ts">
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import type { Place } from '../../api/bindings';

  interface Props extends HTMLButtonAttributes {
    place: Place;
    chosen: boolean;
  }

  const { place, chosen, ...rest }: Props = $props();
</script>

<!-- Its tip is at the corner of the element that holds it. -->
<button type="button" {...rest} aria-label="Marker {place.label}: {place.name}" aria-pressed={chosen}>
  <svg viewBox="0 0 30 42" aria-hidden="true">
    <path d="M15 41C12 32 1 25 1 15a14 14 0 0 1 28 0c0 10-11 17-14 26Z" />
    <text x="15" y="20">{place.label}</text>
  </svg>
  <span class="name truncate">{place.name}</span>
</button>

<style>
  button {
    position: absolute;
    width: var(--marker-width, 26px);
    border-radius: var(--radius);
    pointer-events: auto;
    translate: -50% -100%;
  }

  svg {
    display: block;
    filter: drop-shadow(0 1px 1.5px rgb(0 0 0 / 35%));
    transform-origin: bottom;
    transition: scale var(--quick);
  }

  path {
    fill: var(--accent);
    stroke: var(--on-accent);
    stroke-width: 1.5;
  }

  text {
    fill: var(--on-accent);
    font: 600 14px var(--font);
    text-anchor: middle;
  }

  .name {
    position: absolute;
    top: calc(100% + 3px);
    left: 50%;
    display: none;
    max-width: 200px;
    padding: 2px 8px;
    border-radius: var(--radius-sm);
    background: var(--raised);
    box-shadow: var(--shadow-popup);
    font: 500 var(--text-xs) / 1.5 var(--font);
    pointer-events: none;
    translate: -50%;
  }

  button:is(:hover, :focus-visible, [aria-pressed='true']) {
    z-index: 1;
  }

  button:is(:hover, :focus-visible, [aria-pressed='true']) .name {
    display: block;
  }

  [aria-pressed='true'] svg {
    scale: 1.2;
  }

  [aria-pressed='true'] path {
    fill: var(--chosen-pin);
  }
</style>

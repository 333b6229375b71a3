<script lang="ts">
  import { Popover } from 'bits-ui';
  import { ChevronDown, Wrench } from '../shared/icons';
  import ToolSources from './ToolSources.svelte';
</script>

<Popover.Root>
  <Popover.Trigger class="popup-trigger"><Wrench size={14} />Tools<ChevronDown size={14} /></Popover.Trigger>
  <Popover.Portal>
    <Popover.Content
      class="popup wide"
      role="dialog"
      aria-label="Tools"
      side="top"
      align="start"
      sideOffset={6}
      collisionPadding={8}
    >
      <ToolSources />
    </Popover.Content>
  </Popover.Portal>
</Popover.Root>

<script lang="ts">
  import { LoaderCircle } from '../icons';
</script>

<span><LoaderCircle size={14} /></span>

<style>
  span {
    display: inline-flex;
    flex: none;
    animation: spin 1s linear infinite;
  }

  @keyframes spin {
    to {
      rotate: 1turn;
    }
  }
</style>

import type { Theme } from '../../api/bindings';

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

/** Colours the page, and keeps it in step with the system if that is the choice. Returns how to stop. */
export function followTheme(theme: Theme): () => void {
  function apply() {
    const system = systemIsDark.matches ? 'dark' : 'light';
    document.documentElement.dataset.theme = theme === 'system' ? system : theme;
  }
  apply();
  systemIsDark.addEventListener('change', apply);
  return () => systemIsDark.removeEventListener('change', apply);
}

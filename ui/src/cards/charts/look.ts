/** A canvas knows nothing of CSS, so it is handed the page's colours and font. */
export interface Look {
  font: string;
  text: string;
  muted: string;
  line: string;
  strongLine: string;
  background: string;
  series: string[];
}

/** Each has a contrast of at least 3:1 with the card. */
const SERIES = {
  light: '#0f766e #d9730d #4c5fd5 #c2366b #2b93c9 #8a6d00 #8b3aa8 #5b9a2d #9c4221 #1e3a6e #d1609f #6b7573',
  dark: '#3fbfae #f0a04b #8f9df5 #f07fa5 #6cc5f0 #d6c04f #c68be0 #93cc62 #e0805e #c5d5f7 #f5bfdd #9da7a5',
};

export function currentLook(): Look {
  const root = document.documentElement;
  const style = getComputedStyle(root);
  const token = (name: string) => style.getPropertyValue(name).trim();
  return {
    font: token('--font'),
    text: token('--text'),
    muted: token('--muted'),
    line: token('--line'),
    strongLine: token('--line-strong'),
    background: token('--raised'),
    series: SERIES[root.dataset.theme === 'dark' ? 'dark' : 'light'].split(' '),
  };
}

/** Tells when the page turns light or dark. Returns how to stop. */
export function onThemeChange(listener: () => void): () => void {
  const observer = new MutationObserver(listener);
  observer.observe(document.documentElement, { attributeFilter: ['data-theme'] });
  return () => observer.disconnect();
}

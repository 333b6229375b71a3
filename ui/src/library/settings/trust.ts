import type { Trust } from '../../api/bindings';

export const TRUST_LEVELS: { value: Trust; title: string; short: string; detail: string }[] = [
  {
    value: 'off',
    title: 'Off',
    short: 'Off',
    detail: "Models can't run or write code. What is in your Library still works.",
  },
  {
    value: 'review',
    title: 'Review everything',
    short: 'Review',
    detail: 'You see all code before it runs or is kept.',
  },
  {
    value: 'unasked',
    title: 'Run throwaway code unasked',
    short: 'Unasked',
    detail: 'Its tool calls still ask as usual, and whatever is to be kept is still reviewed.',
  },
];

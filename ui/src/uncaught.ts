// Notes the errors that nothing caught, for the inspector and the window tests. Neither can listen from the launch on.
const LIMIT = 100;
const uncaught: string[] = [];

function note(error: unknown) {
  const text = error instanceof Error ? `${String(error)}\n${error.stack ?? ''}` : JSON.stringify(error ?? null);
  if (uncaught.length < LIMIT) uncaught.push(text);
}

addEventListener('error', (event) => note(event.error ?? event.message));
addEventListener('unhandledrejection', (event) => note(event.reason));
Object.assign(window, { uncaught });

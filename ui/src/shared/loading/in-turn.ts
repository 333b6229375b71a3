/** Runs each piece of work after the one before, for what is saved whole and so must start from the latest. */
export function oneAtATime(): <T>(work: () => Promise<T>) => Promise<T> {
  let latest: Promise<unknown> = Promise.resolve();
  return (work) => {
    const done = latest.then(work, work);
    latest = done;
    return done;
  };
}

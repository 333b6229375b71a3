// What a script finds in scope, and its side of the protocol. The worker calls the functions that this returns.
(function (host, runFlow) {
  const { stringify, parse } = JSON;
  /** Makes JSON of what `stringify` would turn into `{}`, or into text that Errand can't read. */
  function plain(_, value) {
    if (value instanceof Promise) throw new Error('A promise stands where a value should: an `await` is missing.');
    if (value instanceof Set) return [...value];
    if (value instanceof Map) return Object.fromEntries(value);
    if (value instanceof Error || typeof value === 'bigint') return String(value);
    return typeof value === 'string' ? value.toWellFormed() : value;
  }
  const line = (report) => stringify(report, plain);
  const send = (report) => host.send(line(report));
  const end = (report) => host.end(line(report));

  const waiting = new Map();
  let queued = [];
  let timers = [];
  let lastId = 0;
  let conclude = null;
  const unhandled = new Map();

  function request(what) {
    // Made here, its stack has the line of the script that asked.
    const failure = new Error();
    return new Promise((resolve, reject) => {
      queued.push([++lastId, parse(line(what))]);
      waiting.set(lastId, ({ value, error, is_final }) =>
        error === null ? resolve(value) : reject(Object.assign(failure, { message: error, isFinal: is_final })),
      );
    });
  }

  const tools = new Proxy(
    {},
    {
      get: (_, name) =>
        typeof name === 'string' && name !== 'then'
          ? (args = {}) => request({ kind: 'call', name, arguments: args })
          : undefined,
    },
  );

  /** Its keys can be used through the methods, or as properties. */
  function keyValues(data) {
    const set = (key, value) => {
      if (value instanceof Set || value instanceof Map) throw new TypeError('Only JSON can be stored: use an array or an object');
      data[key] = value;
      return true;
    };
    const methods = {
      get: (key) => data[key],
      set: (key, value) => void set(key, value),
      has: (key) => key in data,
      delete: (key) => delete data[key],
      keys: () => Object.keys(data),
    };
    return new Proxy(data, {
      get: (_, key) => (Object.hasOwn(methods, key) ? methods[key] : data[key]),
      set: (_, key, value) => set(key, value),
    });
  }

  function show(value) {
    if (typeof value === 'string' || value instanceof Error) return String(value);
    try {
      return line(value) ?? String(value);
    } catch {
      return String(value);
    }
  }

  function fail(error) {
    const place = /<script ([\w-]*)>:(\d+)/.exec(error?.stack ?? '');
    const isPlain = error instanceof Error && error.name === 'Error';
    const hint = /call stack size|stack overflow/i.test(error?.message) ? ' (the recursion is too deep)' : '';
    const message = (isPlain ? String(error.message) : show(error)) + hint;
    end({ type: 'threw', message, source: error?.step ?? place?.[1], line: place ? Number(place[2]) : null });
  }

  const log = (...values) => send({ type: 'log', text: values.map(show).join(' ') });
  const setTimeout = (run, millis, ...args) => {
    timers.push({ id: ++lastId, due: performance.now() + (Number(millis) || 0), run: () => run(...args) });
    return lastId;
  };
  const sleep = (millis) => new Promise((resolve) => setTimeout(resolve, millis));
  Object.assign(globalThis, {
    console: new Proxy({}, { get: () => log }),
    setTimeout,
    clearTimeout: (id) => void (timers = timers.filter((timer) => timer.id !== id)),
    sleep,
  });

  // Code made from text is code that nobody reviewed.
  const refuse = function () {
    throw new EvalError('eval and Function are not allowed');
  };
  refuse.prototype = Function.prototype;
  for (const kind of [function () {}, async function () {}, function* () {}, async function* () {}]) {
    Object.defineProperty(Object.getPrototypeOf(kind), 'constructor', { value: refuse });
  }
  globalThis.eval = globalThis.Function = refuse;

  // With no Intl, options would be ignored and the answer wrong.
  for (const { prototype } of [Date, Number]) {
    for (const name of Object.getOwnPropertyNames(prototype).filter((name) => name.startsWith('toLocale'))) {
      const own = prototype[name];
      prototype[name] = function (_locale, options) {
        if (options) throw new TypeError(`${name} takes no options here, since there is no Intl`);
        return own.call(this);
      };
    }
  }

  // The worker calls this for each rejection, and again if it is handled later.
  Object.defineProperty(globalThis, '__rejected', {
    value: (promise, reason, isHandled) => void (isHandled ? unhandled.delete(promise) : unhandled.set(promise, reason)),
  });

  // The time zone is read now, while files still can be.
  new Date().getTimezoneOffset();

  return {
    fail,

    start(bodies, json) {
      const input = parse(json);
      if (input === null) return end({ type: 'returned', value: null, store: {}, state: {} });
      const [store, state] = [input.store, input.state].map((data) => Object.assign(Object.create(null), data));
      const scope = { tools, args: input.args, signal: input.signal, store: keyValues(store), state: keyValues(state) };
      // An answer counts even if the handler forgets to return it.
      let emitted = null;
      const running = input.flow
        ? runFlow(input, { bodies, request, send, sleep, query: host.query })
        : bodies['']({ ...scope, skip: () => null, emit: (answer) => (emitted = { ...emitted, ...answer }) });
      running.then((value) => {
        conclude = () => {
          unhandled.forEach(fail);
          end({ type: 'returned', value: value ?? emitted, store, state });
        };
      }, fail);
    },

    /** Returns how many milliseconds to wait for an answer at most, or nothing to wait for as long as it takes. */
    pause() {
      if (queued.length > 0) send({ type: 'requests', requests: queued });
      queued = [];
      // A call that nobody awaited still ends before the script does, and its failure is the script's.
      if (conclude && waiting.size === 0) conclude();
      if (timers.length > 0) return Math.max(0, timers.reduce((due, timer) => Math.min(due, timer.due), Infinity) - performance.now());
      if (waiting.size === 0) fail(new Error('The script waits for a promise that can never settle.'));
    },

    resume(json) {
      if (json) {
        const answer = parse(json);
        waiting.get(answer.id)(answer);
        waiting.delete(answer.id);
      }
      const now = performance.now();
      const due = timers.filter((timer) => timer.due <= now).sort((a, b) => a.due - b.due);
      timers = timers.filter((timer) => timer.due > now);
      due.forEach((timer) => timer.run());
    },
  };
});

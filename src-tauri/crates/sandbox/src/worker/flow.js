// Runs a flow's steps. Their form has been checked before it comes here.
(async function ({ flow, args, previous, date, time }, { bodies, request, send, sleep, query }) {
  const RETRY_PAUSE_MS = 500;
  const REFERENCE = /^\$[.[]/;
  const PLACEHOLDER = /\{\{\s*(\$.*?)\s*\}\}/g;
  const isEmpty = (value) => !value || (typeof value === 'object' && Object.keys(value).length === 0);
  const TESTS = {
    '==': (a, b) => JSON.stringify(a) === JSON.stringify(b),
    '!=': (a, b) => JSON.stringify(a) !== JSON.stringify(b),
    '<': (a, b) => a < b,
    '<=': (a, b) => a <= b,
    '>': (a, b) => a > b,
    '>=': (a, b) => a >= b,
    contains: (a, b) => Boolean(a?.includes?.(b)),
  };

  /** A path that can match many things gives a list. */
  function look(path, scope, mayBeMissing) {
    const [, root, step] = /^\$\.(\w+)(?:\.([\w-]+))?/.exec(path) ?? [];
    // Only what the path can reach is copied out for the query.
    const part = root === 'steps' && step ? { [step]: scope.steps[step] } : scope[root];
    const found = query(JSON.stringify(root ? { [root]: part } : scope), path);
    if (found === undefined) throw new Error(`${path} is not a JSONPath`);
    const matches = JSON.parse(found);
    if (/\*|\.\.|\[[^\]]*[?:,]/.test(path.replace(/'[^']*'|"[^"]*"/g, ''))) return matches;
    const counted = matches.length === 0 && path.endsWith('.length') ? look(path.slice(0, -'.length'.length), scope, true) : null;
    if (counted?.length !== undefined) return counted.length;
    const isOptional = mayBeMissing || root === 'input' || root === 'previous' || (root === 'steps' && scope.steps[step] === null);
    if (matches.length === 0 && !isOptional) throw new Error(`there is nothing at ${path}`);
    return matches[0] ?? null;
  }

  function spell(value) {
    if (Array.isArray(value) && value.every((item) => typeof item !== 'object')) return value.join(', ');
    return value !== null && typeof value === 'object' ? JSON.stringify(value) : String(value ?? '');
  }

  /** What a reference brings is data, and is never resolved in its turn. */
  function resolve(value, scope, mayBeMissing = false) {
    if (typeof value === 'string') {
      if (REFERENCE.test(value)) return look(value, scope, mayBeMissing);
      return value.replace(PLACEHOLDER, (_, path) => spell(look(path, scope, mayBeMissing)));
    }
    if (Array.isArray(value)) return value.map((item) => resolve(item, scope, mayBeMissing));
    if (value === null || typeof value !== 'object') return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, resolve(item, scope, mayBeMissing)]));
  }

  /** Where text makes no sense, a template that is one reference and no more keeps its type. */
  const resolveTyped = (value, scope, mayBeMissing) =>
    resolve(typeof value === 'string' ? value.replace(/^\{\{\s*(\$[^}]*?)\s*\}\}$/, '$1') : value, scope, mayBeMissing);

  const ACTIONS = {
    tool: (step, scope) => request({ kind: 'call', name: step.tool, arguments: resolve(step.args ?? {}, scope) }),
    transform: (step, scope) => (bodies[step.id] ? bodies[step.id]({ $: scope }) : resolve(step.value, scope)),
    ask: (step, scope) => request({ kind: 'ask', prompt: spell(resolve(step.prompt, scope)) }),

    async notify(step, scope) {
      const [title, text] = [step.title ?? '', step.text].map((part) => spell(resolve(part, scope)));
      await request({ kind: 'notify', to: step.to ?? 'chat', title, text });
      return text;
    },

    async loop(step, scope) {
      const items = resolveTyped(step.over, scope) ?? [];
      if (!Array.isArray(items)) throw new Error('what it loops over is not a list');
      const results = [];
      for (const [index, item] of items.slice(0, step.limit ?? undefined).entries()) {
        results.push(await runAll(step.steps, { ...scope, steps: { ...scope.steps }, item, index }));
      }
      return results;
    },

    branch(step, scope) {
      const side = (name) => resolveTyped(step.if[name] ?? null, scope);
      const holds = step.if?.op ? TESTS[step.if.op](side('left'), side('right')) : !isEmpty(resolveTyped(step.if, scope, true));
      for (const skipped of (holds ? step.else : step.then) ?? []) scope.steps[skipped.id] = null;
      return runAll((holds ? step.then : step.else) ?? [], scope);
    },
  };

  async function run(step, scope) {
    for (let retries = 0; ; retries++) {
      send({ type: 'step', id: step.id, has_ended: false });
      try {
        const result = (await ACTIONS[step.type](step, scope)) ?? null;
        send({ type: 'step', id: step.id, has_ended: true });
        return result;
      } catch (thrown) {
        const error = thrown instanceof Error ? thrown : new Error(String(thrown));
        error.step ??= step.id;
        send({ type: 'step', id: step.id, has_ended: true, error: error.message });
        if (retries < (step.retry ?? 0) && !error.isFinal) await sleep(RETRY_PAUSE_MS * 2 ** retries);
        else if (step.optional) return null;
        else throw error;
      }
    }
  }

  /** The result is the last step's. */
  async function runAll(steps, scope) {
    let result = null;
    for (const step of steps) result = scope.steps[step.id] = await run(step, scope);
    return result;
  }

  const scope = { input: args, steps: {}, previous, date, time };
  const last = await runAll(flow.steps, scope);
  return flow.output === null ? last : resolve(flow.output, scope);
});

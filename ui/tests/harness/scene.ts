import { App } from './app';
import { Machine, type Environment } from './machine';
import { ScriptedModel } from './model';

/** The usual start of a test: a window whose model is set up, with these servers in `mcp.json`. */
export async function readyWindow(servers: Record<string, object> = {}) {
  const machine = new Machine();
  machine.writeServers(servers);
  const model = await ScriptedModel.serve(machine);
  return { machine, model, app: await App.open(machine) };
}

/** A window with no model, past its first screen. */
export async function directWindow(machine: Machine, env?: Environment): Promise<App> {
  const app = await App.open(machine, env);
  await app.button('Continue without a key').click();
  return app;
}

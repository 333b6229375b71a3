import { App } from './app';
import { Machine } from './machine';
import { ScriptedModel } from './model';

/** The usual start of a test: a window whose model is set up, with these servers in `mcp.json`. */
export async function readyWindow(servers: Record<string, object> = {}) {
  const machine = new Machine();
  machine.writeServers(servers);
  const model = await ScriptedModel.serve(machine);
  return { machine, model, app: await App.open(machine) };
}

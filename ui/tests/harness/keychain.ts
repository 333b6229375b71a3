import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { firstLine, type Machine } from './machine';
import { eventually } from './wait';

const LOGIN_COLLECTION = '/org/freedesktop/secrets/collection/login';

/** A real Secret Service on a session bus of the machine's own. */
export class Keychain {
  private constructor(private readonly machine: Machine) {}

  static async start(machine: Machine): Promise<Keychain> {
    await startBus(machine);
    machine.start('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets']).stdin.end('password');
    const keychain = new Keychain(machine);
    await eventually(() =>
      keychain.#call(
        LOGIN_COLLECTION,
        'org.freedesktop.DBus.Properties.GetAll',
        'string:org.freedesktop.Secret.Collection',
      ),
    );
    return keychain;
  }

  /** What is stored under a name, as a program other than Errand reads it. */
  async read(name: string): Promise<string> {
    const { stdout } = await this.machine.run('secret-tool', ['lookup', 'username', name]);
    return stdout;
  }

  async lock(): Promise<void> {
    await this.#call(
      '/org/freedesktop/secrets',
      'org.freedesktop.Secret.Service.Lock',
      `array:objpath:${LOGIN_COLLECTION}`,
    );
  }

  #call(...message: string[]) {
    return this.machine.output('dbus-send', ['--print-reply', '--dest=org.freedesktop.secrets', ...message]);
  }
}

/** The stock configuration would start the desktop's portals and password prompts on demand. */
export async function startBus(machine: Machine): Promise<void> {
  const configuration = join(machine.root, 'bus.conf');
  writeFileSync(
    configuration,
    `<busconfig>
      <type>session</type>
      <listen>${machine.env.DBUS_SESSION_BUS_ADDRESS ?? ''}</listen>
      <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
    </busconfig>`,
  );
  await firstLine(machine.start('dbus-daemon', ['--nofork', '--print-address', `--config-file=${configuration}`]));
}

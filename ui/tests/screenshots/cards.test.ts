import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { Machine } from '../harness/machine';
import { Key } from '../harness/webdriver';
import { FakeWeb, PATHS, SERVICE_KEY } from '../harness/web';
import { studio } from './studio';

const FILES = {
  'trip.md': '# Lisbon\n\nFour nights in **May**.\n\n- Book the tram tour\n- Find a hotel near the river\n',
  'costs.csv': 'Item,Note,Cost\nFlights,"Two, return",378\nHotel,Four nights,496\nFood and trams,,350\n',
  'split.py': `def share(total: float, people: int) -> float:\n    # A hotel bill, split evenly\n    return round(total / people, 2)\n\n${'print(share(1224, 2))\n'.repeat(12)}`,
};

describe.each(['light', 'dark'] as const)('%s', (theme) => {
  test('lookups with no key', async () => {
    const machine = new Machine();
    const web = await FakeWeb.serve(machine);
    const { app, shoot } = await studio(machine, theme);
    app.expectError("doesn't know where you are");
    await app.button('Continue without a key').click();
    await app.composer.fill('/');
    await shoot('cards-commands');
    await shoot('cards-weather', await app.ask('Weather in São Paulo', 'Weather: São'));

    await app.button('New chat').click();
    await shoot('cards-weather-day', await app.ask('Weather in Oslo on Saturday', 'Weather: Oslo'));

    await app.button('New chat').click();
    await shoot('cards-sources', await app.ask('Search for tide tables', 'Sources'));
    await shoot('cards-page', await app.ask(`Read ${web.origin}/pages/article`, 'Page'));

    await app.button('New chat').click();
    await app.ask('What is 17% of 240?', 'Calculation');
    await app.ask('Time in Tokyo', 'Time');
    await app.send('Coffee near me');
    await app.button('Set home location').appears();
    await shoot('cards-small');

    await app.button('New chat').click();
    const places = await app.ask('Coffee near Kreuzberg, Berlin', 'Places');
    await places.button(/^Marker 2/).click();
    await shoot('cards-places', app.replies);
    await places.button('Enlarge map').click();
    await app.dialog.role('listitem', 'Röststube').button('View details').click();
    await shoot('cards-large-map');
    await web.setFault('/', 'server_error');
    await app.dialog.role('application').click();
    for (let level = 0; level < 12; level++) {
      await app.dialog.button('Zoom out').click();
      await app.dialog.css('.leaflet-zoom-anim').disappears();
    }
    await app.dialog.css('.land').appears();
    await shoot('cards-outline');
    await app.driver.press(Key.escape);
    await places.button('Zoom in').click();
    await places.role('status').appears();
    await shoot('cards-offline', places);
  });

  test('files, and lookups with keys', async () => {
    const machine = new Machine();
    const web = await FakeWeb.serve(machine);
    Object.assign(machine.env, { GOOGLE_MAPS_API_KEY: SERVICE_KEY, WEATHER_API_KEY: SERVICE_KEY });
    mkdirSync(join(machine.workspace, 'photos'));
    for (const [name, text] of Object.entries(FILES)) writeFileSync(join(machine.workspace, name), text);
    const { app, shoot } = await studio(machine, theme);
    app.expectError('exceeded calls per month quota');
    await app.button('Continue without a key').click();
    await app.send('Replace May with June in trip.md');
    await app.approval.appears();
    await shoot('cards-diff');
    await app.approval.button('Allow once').click();
    await app.card('Edited file').button('Undo').appears();
    await app.ask('Read costs.csv', 'Read file: costs');
    await shoot('cards-files', app.card('Edited file'));
    const code = await app.ask('Read split.py', 'Read file: split');
    await app.ask('List my files', 'Folder');
    await shoot('cards-code', code);
    writeFileSync(join(machine.workspace, 'photos/tram.jpg'), Buffer.alloc(100));
    writeFileSync(join(machine.workspace, 'prices.csv'), Buffer.from('Item,Price\nHotel,£96\n', 'latin1'));
    await shoot('cards-guess', await app.ask('Read prices.csv', 'Read file: prices'));
    await shoot('cards-matches', await app.ask('/find hotel', 'File search'));

    await app.button('New chat').click();
    await shoot('cards-weather-note', await app.ask('Weather in Oslo on 2027-04-01', 'Weather'));
    const places = await app.ask('Coffee near Kreuzberg', 'Places');
    await places.role('listitem', 'Röststube').button('View details').click();
    await shoot('cards-google', places);
    await web.setFault(PATHS.forecast, 'quota');
    await app.openSettings('Services');
    await app.role('region', 'Places').button('Test').click();
    await app.role('region', 'Weather').button('Test').click();
    await app.role('alert').appears();
    await shoot('cards-services', app.role('heading', 'Places'));
    await app.quit();

    const reopened = await studio(machine, theme);
    await reopened.app.chat('Weather in Oslo').click();
    await reopened.app.button('Reload').appears();
    await reopened.shoot('cards-google-links');
  });
});

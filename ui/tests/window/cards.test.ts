import { expect, test } from 'vitest';
import { App } from '../harness/app';
import type { Locator } from '../harness/locator';
import { Machine } from '../harness/machine';
import { recordOpenings } from '../harness/opener';
import { directWindow } from '../harness/scene';
import { importPlaceReplies } from '../harness/streamlit';
import { FakeWeb, PATHS, SERVICE_KEY } from '../harness/web';
import { Key } from '../harness/webdriver';

const MARKUP = `<img src=x onerror="document.title='hacked'"><b>bold</b>`;

/** The labels of the chosen marker and the chosen card. */
function chosen(places: Locator): Promise<string[]> {
  return places
    .css('[aria-pressed="true"]')
    .evaluate('return elements.map((element) => element.textContent.trim()[0])');
}

async function showsAllTiles(places: Locator) {
  await places.scrollIntoView();
  const widths = () =>
    places.css('.leaflet-tile').evaluate<number[]>('return elements.map((tile) => tile.naturalWidth)');
  await expect.poll(async () => new Set(await widths())).toEqual(new Set([256]));
  await places.role('status').disappears();
}

test('with no key, each lookup has its card, which is the same after a restart with the services gone', async () => {
  const machine = new Machine();
  const web = await FakeWeb.serve(machine);
  const opened = recordOpenings(machine);
  const app = await directWindow(machine);
  app.expectError('Daily API request limit exceeded');

  await app.role('list', 'Ideas').button('What is 17% of 240?').click();
  await app.driver.press(Key.enter);
  await app.card('Calculation').shows('= 40.8');
  await app.answered('Direct mode');
  await (await app.ask('time in Tokyo', 'Time')).shows(/\d:\d\d.*JST · UTC\+9/s);

  await web.setFault(PATHS.forecast, 'quota');
  await app.send('weather in Springfield');
  await app.role('alert').shows(/Open-Meteo.*quota.*Service settings/s);
  await web.setFault(PATHS.forecast, null);
  await app.role('alert').button('Retry').click();
  const weather = app.card('Weather: Springfield, Missouri, United States');
  await weather.shows(/9°C\s+47°F.*Feels like\s+6°C\s+43°F.*71%.*15 km\/h\s+9 mph/s);
  expect(await weather.role('list', 'Hour by hour').role('listitem').texts()).toHaveLength(24);
  await app.role('alert').disappears();

  const sources = await app.ask('search for tide tables', 'Sources');
  expect(await sources.role('listitem').texts()).toHaveLength(5);
  await sources.role('link', 'How to read a tide table').click();
  await expect.poll(opened).toEqual([`${web.origin}/pages/article?n=1`]);
  await (await app.ask(`read ${web.origin}/pages/article`, 'Page: Tides & currents')).shows('The sea rises and falls');

  const cards = await app.conversation.css('section:not([aria-label^="Places"])').texts();

  const size = await app.driver.execute<[number, number]>('return [innerWidth, innerHeight]');
  await app.resize(720, 520);
  const places = await app.ask('coffee near Kreuzberg', 'Places');
  // The card is taller than the window, and its map is drawn only if the chat has stopped at its top.
  await places.button(/^Marker 1/).appears();
  await showsAllTiles(places);
  const wheel = "return elements[0].dispatchEvent(new WheelEvent('wheel', { deltaY: 100, cancelable: true }))";
  expect(await places.role('application').evaluate(wheel), 'the wheel is left to the chat').toBe(true);
  await places.button(/^Marker 3/).click();
  expect(await chosen(places)).toEqual(['3', '3']);
  const first = places.role('listitem', 'Kaffeekirsche am Kanal');
  await first.button(/Kanalweg 1/).click();
  expect(await chosen(places)).toEqual(['1', '1']);
  await first.button('View details').click();
  // At the window's bottom edge it is under the button that jumps to the end.
  await first.button('Copy address').scrollIntoView();
  await first.button('Copy address').click();
  await first.button('Copied').appears();
  await first.button('Directions').click();
  await expect.poll(() => opened()[1]).toMatch(/^https:\/\/www\.openstreetmap\.org\/directions/);
  await first.button('View details').click();

  await app.quit();
  await web.stop();
  const reopened = await App.open(machine);
  await reopened.resize(...size);
  await reopened.chat('What is 17%').click();
  await expect.poll(() => reopened.conversation.css('section:not([aria-label^="Places"])').texts()).toEqual(cards);
  // The cache holds only the tiles that were seen, and the window's size decides the zoom.
  await reopened.resize(720, 520);
  await reopened.button('New chat').click();
  await reopened.chat('What is 17%').click();
  await showsAllTiles(reopened.card('Places'));

  await reopened.button('Enlarge map').click();
  await reopened.dialog.button(/^Marker 1/).appears();
  await reopened.dialog.button('Zoom in').click();
  await reopened.dialog.role('status').shows('Offline: showing a rough outline');
  await reopened.dialog.css('.land').appears();
  await reopened.dialog.css('.leaflet-control-scale').shows(/\d+ k?m/);
  await reopened.dialog.role('link', '© OpenStreetMap contributors').appears();
  expect(await reopened.dialog.button(/^Marker/).texts()).toHaveLength(5);
});

test('a map can be closed in the middle of a zoom', async () => {
  const machine = new Machine();
  await FakeWeb.serve(machine);
  const app = await directWindow(machine);
  await showsAllTiles(await app.ask('coffee near Kreuzberg', 'Places'));
  await app.button('Enlarge map').click();
  await app.dialog.css('.leaflet-control-scale').appears();
  await app.dialog.evaluate(`const [dialog] = elements;
    const press = (name) => TestingLibraryDom.queryByRole(dialog, 'button', { name })?.click();
    const isZooming = () => dialog.querySelector('.leaflet-zoom-anim');
    new MutationObserver(() => isZooming() && press('Close map')).observe(dialog, { subtree: true, attributes: true });
    press('Zoom in');`);
  await app.dialog.disappears();
  // Leaflet ends a zoom on a timer of 250 ms, and timers fire in order.
  await app.driver.execute('return new Promise((done) => setTimeout(done, 300))');
  await app.errors.check();
});

test('markup stays text, a map with no tiles recovers, and the Services page decides home and units', async () => {
  const machine = new Machine();
  const web = await FakeWeb.serve(machine);
  const app = await directWindow(machine);
  app.expectError("doesn't know where you are", 'Serper refused the key');
  await web.setFault(PATHS.tiles, 'server_error');

  await app.send('/places markup near me');
  await app.role('alert').button('Set home location').click();
  await app.field('Home location').fill('Kreuzberg\n');
  await app.role('form', 'Home location').button('Saved').appears();
  await app.role('radio', /^Imperial/).click();
  await app.role('region', 'Weather').shows(/Using Open-Meteo.*non-commercial/s);
  await app.role('region', 'Weather').button('Test').click();
  await app.role('region', 'Weather').role('status').shows('Open-Meteo answered.');
  await app.role('group', 'Serper').button('Add key').click();
  await app.field('New key').fill('not-the-key-0123456789\n');
  await app.role('region', 'Web search').shows('Using Serper');
  await app.role('region', 'Web search').button('Test').click();
  await app.role('alert').shows('Serper refused the key');
  await app.button('Remove key').click();
  await app.dialog.button('Remove').click();
  await app.field('SearXNG address').fill(`${web.origin}\n`);
  await app.role('region', 'Web search').shows('Using SearXNG');
  await app.closeSettings();

  await app.role('alert').button('Retry').click();
  const places = app.card('Places');
  await places.role('status').shows('Offline');
  await places.css('.land').appears();
  await places.button(/^Marker 1/).click();
  await places.button(/^Marker 1/).shows(MARKUP);
  await places.role('list', 'Places').shows(/<b>bold<\/b>.*0\.\d mi\s+\d+ m/s);
  await web.setFault(PATHS.tiles, null);
  await places.button('Retry map').click();
  await showsAllTiles(places);

  await (await app.ask('search for markup', 'Sources')).shows(MARKUP);
  await (await app.ask('weather in markup tomorrow', 'Weather')).shows(/<b>bold<\/b>.*47°F\s+9°C/s);
  await app.card('Weather').css('[aria-current="date"]').appears();
  expect(await app.conversation.css('b, img:not(.leaflet-tile)').texts()).toEqual([]);
  expect(await app.driver.command('title')).toBe('Errand');
});

test("Google's places go only on Google's map, and are stored only by choice", async () => {
  const machine = new Machine();
  const web = await FakeWeb.serve(machine);
  const app = await directWindow(machine);
  const choose = async (window: App, choice: RegExp) => {
    await window.openSettings('Services');
    await window.role('radio', choice).click();
    await expect.poll(() => window.role('radio', choice).evaluate('return elements[0].checked')).toBe(true);
    await window.closeSettings();
  };

  await app.openSettings('Keys');
  await app.role('group', 'Google Maps').button('Add key').click();
  await app.role('radiogroup').shows(/Don't store details.*Store details.*Stay with OpenStreetMap/s);
  await app.field('New key').fill(`${SERVICE_KEY}\n`);
  await app.role('group', 'Google Maps').shows('Held until quit');
  await app.closeSettings();

  const places = await app.ask('coffee near Kreuzberg', 'Places: coffee');
  await places.role('listitem', 'Röststube').shows(/4\.5\s+\(406\)\s+Moderate\s+Closed/);
  await places.button(/^Marker 2/).click();
  expect(await chosen(places)).toEqual(['2', '2']);
  await places.role('listitem', 'Röststube').button('View details').click();
  await places.shows(/Wednesday: Closed.*\+49 30 23125000.*cafe\.example/s);
  expect(machine.filesContaining('Röststube')).toEqual([]);
  expect(await app.driver.command('source')).not.toContain(SERVICE_KEY);
  await choose(app, /^Store details/);
  await app.ask('bakery near Kreuzberg', 'Places: bakery');
  await app.quit();

  await web.setFault('/', 'server_error');
  const reopened = await App.open(machine, { GOOGLE_MAPS_API_KEY: SERVICE_KEY });
  reopened.expectError('Google Maps answered with an error (HTTP 502)');
  await reopened.chat('coffee near').click();
  const [unstored, stored] = [reopened.card('Places: coffee'), reopened.card('Places: bakery')];
  await stored.shows(/map could not be loaded.*Röststube/s);
  expect(await unstored.role('link', /^Place \d/).texts()).toHaveLength(5);
  await unstored.button('Reload').click();
  await reopened.role('alert').shows('Google');
  await web.setFault('/', null);
  await unstored.button('Reload').click();
  await unstored.button(/^Marker 2: Röststube/).appears();
  await stored.button('Retry map').click();
  await stored.button(/^Marker 2: Röststube/).appears();
  expect(await reopened.css('.leaflet-container').texts()).toEqual([]);
  expect(await web.requests(PATHS.tiles)).toEqual([]);

  await choose(reopened, /^Stay with OpenStreetMap/);
  await (await reopened.ask('pizza near Kreuzberg', 'Places: pizza')).shows('© OpenStreetMap contributors');
});

test("the Streamlit app's place replies are cards, and their text is a click away", async () => {
  const machine = new Machine();
  await importPlaceReplies(machine);
  const app = await App.open(machine);
  await app.button('Continue without a key').click();
  await app.chat('Cafés as JSON').click();
  await expect.poll(() => app.card('Places: cafés').role('listitem', 'Café Fictício').texts()).toHaveLength(3);
  expect((await app.conversation.texts()).join()).not.toContain('success');
  await app.replies.css('[aria-expanded]').evaluate('elements[0].click()');
  await app.role('group', 'Result').shows(/success[^]*key=\[key\]/);
});

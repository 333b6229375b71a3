import { expect, test } from 'vitest';
import type { Message } from '../../src/api/bindings';
import { cardOf } from '../../src/cards/outcome';
import { withStreamlitPlaces } from '../../src/cards/streamlit/places';
import { PLACE_REPLIES, PLACES_RESULT } from '../harness/streamlit';

function reply(text: string, model: string | null = null): Message {
  const parts = [{ type: 'text' as const, text }];
  return { id: 2, parent: 1, role: 'assistant', status: 'done', parts, model, usage: null, created_at: 0 };
}

function cardIn(text: string) {
  const [part] = withStreamlitPlaces(reply(text)).parts;
  return part?.type === 'tool_call' ? cardOf(part) : undefined;
}

const changed = (fields: object) => JSON.stringify({ ...PLACES_RESULT, ...fields });

test.each(Object.entries(PLACE_REPLIES))('places that were stored as %s are a card', (_, text) => {
  expect(cardIn(text)).toMatchObject({
    card: 'places',
    query: 'cafés',
    location: 'Lisboa',
    source: { service: 'google_places' },
    places: [
      { label: '1', name: 'Café Fictício', category: 'Cafe', rating: 4.6, distance_km: expect.closeTo(1.36) as number },
      { label: '2', name: `O'Brien's "Bica" ☕`, address: 'None Such 3', rating: null, latitude: 38.7122 },
    ],
  });
});

test('with no map, no distance is made up', () => {
  expect(cardIn(changed({ map_url: null }))).toMatchObject({ places: [{ distance_km: NaN }, { distance_km: NaN }] });
});

test.each([
  ["a model's reply", reply(PLACE_REPLIES.JSON, 'some-model')],
  ['prose around the result', reply(`${PLACE_REPLIES.JSON} is what I found`)],
  ['a result that breaks off', reply(PLACE_REPLIES.Python.slice(0, 200))],
  ['a failure', reply(changed({ success: false }))],
  ['a place with no position', reply(changed({ places: [{ name: 'Nowhere', lat: 91, lng: 0 }] }))],
  ['other JSON', reply('[null]')],
])('%s stays text', (_, message) => {
  expect(withStreamlitPlaces(message)).toBe(message);
});

import { join } from 'node:path';
import { runSql } from './history';
import type { Machine } from './machine';

const MAP = 'https://maps.googleapis.com/maps/api/staticmap?center=38.7223,-9.1393&zoom=14&key=a-maps-key';

export const PLACES_RESULT = {
  success: true,
  query: 'cafés',
  location: 'Lisboa',
  places: [
    { name: 'Café Fictício', address: 'Rua Inventada 12', rating: 4.6, lat: 38.7101, lng: -9.1402, types: ['cafe'] },
    { name: `O'Brien's "Bica" ☕`, address: 'None Such 3', rating: null, lat: 38.7122, lng: -9.1377, types: [] },
  ],
  map_url: MAP,
};

/** Each way in which the Streamlit app stored that result. */
export const PLACE_REPLIES = {
  JSON: JSON.stringify(PLACES_RESULT),
  'MCP content': JSON.stringify([{ type: 'text', text: JSON.stringify(PLACES_RESULT), annotations: null }]),
  Python: String.raw`{'success': True, 'query': 'caf\xe9s', 'location': "Lisboa", 'places': [{'name': 'Café Fictício', 'address': 'Rua Inventada 12', 'rating': 4.6, 'lat': 38.7101, 'lng': -9.1402, 'types': ['cafe']}, {'name': 'O\'Brien\'s "Bica" \u2615', 'address': 'None Such 3', 'rating': None, 'lat': 38.7122, 'lng': -9.1377, 'types': []}], 'map_url': '${MAP}'}`,
};

/** Imports the chat "Cafés as JSON", which has each of those replies. */
export async function importPlaceReplies(machine: Machine): Promise<void> {
  const file = join(machine.root, 'places.db');
  const rows = Object.entries(PLACE_REPLIES).map(
    ([form, reply]) => `(NULL, 'a', 'Cafés as ${form}', '${reply.replaceAll("'", "''")}', '2024-03-01 10:00:00')`,
  );
  await runSql(
    machine,
    file,
    `CREATE TABLE chat_history(id INTEGER PRIMARY KEY, session_id, human_message, ai_message, timestamp);
     INSERT INTO chat_history VALUES ${rows.join()};`,
  );
  await machine.errand(['history', 'import', file]);
}

// The Streamlit app stored its place search's result as the reply's text, and that is how it is imported.

import type { JsonValue, Message, Place, PlacesCard, Point, Source, ToolCall } from '../../api/bindings';
import { readLiteral } from './literal';

type Fields = Partial<Record<string, JsonValue>>;

const EARTH_RADIUS_KM = 6371;

/** A marker of Google's holds one digit or letter. */
const MOST_PLACES = 35;

const GOOGLE: Source = {
  service: 'google_places',
  name: 'Google Places',
  attribution: 'Google Maps',
  url: 'https://cloud.google.com/maps-platform/terms',
};

const fields = (value?: JsonValue): Fields =>
  value && typeof value === 'object' && !Array.isArray(value) ? value : {};
const text = (value?: JsonValue) => (typeof value === 'string' ? value : null);

function point(latitude?: JsonValue, longitude?: JsonValue): Point | null {
  if (typeof latitude !== 'number' || typeof longitude !== 'number') return null;
  return Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180 ? { latitude, longitude } : null;
}

function distanceKm(from: Point, to: Point): number {
  const radians = (degrees: number) => (degrees * Math.PI) / 180;
  const haversine = (degrees: number) => Math.sin(radians(degrees) / 2) ** 2;
  const narrowing = Math.cos(radians(from.latitude)) * Math.cos(radians(to.latitude));
  const arc = haversine(to.latitude - from.latitude) + narrowing * haversine(to.longitude - from.longitude);
  return 2 * EARTH_RADIUS_KM * Math.asin(Math.sqrt(arc));
}

function place(found: Fields, index: number, center: Point | null): Place | null {
  const [name, address, at] = [text(found.name), text(found.address), point(found.lat, found.lng)];
  if (!name || !at) return null;
  const position = `${at.latitude},${at.longitude}`;
  const types = Array.isArray(found.types) ? found.types.flatMap((type) => text(type) ?? []) : [];
  const link = (action: string, query: Record<string, string>) =>
    `https://www.google.com/maps/${action}/?${new URLSearchParams({ api: '1', ...query }).toString()}`;
  return {
    ...at,
    id: String(index),
    label: (index + 1).toString(36).toUpperCase(),
    name,
    address,
    category: types[0]?.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase()) ?? null,
    types,
    distance_km: center ? distanceKm(center, at) : NaN,
    rating: typeof found.rating === 'number' ? found.rating : null,
    rating_count: null,
    price_level: null,
    open_now: null,
    hours: [],
    phone: null,
    website: null,
    url: link('search', { query: address ? `${name}, ${address}` : position }),
    directions_url: link('dir', { destination: position }),
  };
}

/** The result stands alone, or as the one text of an MCP result's content. */
function result(reply: string): Fields {
  const value = readLiteral(reply);
  const content = Array.isArray(value) && value.length === 1 ? text(fields(value[0]).text) : null;
  return fields(content === null ? value : readLiteral(content));
}

/** None unless every place can be drawn, so that the card hides nothing. */
function card(reply: string): PlacesCard | undefined {
  const { success, query, location, places: found, map_url } = result(reply);
  if (success !== true || typeof query !== 'string' || typeof location !== 'string') return undefined;
  if (!Array.isArray(found) || found.length > MOST_PLACES) return undefined;
  const middle = /[?&]center=(-?[\d.]+)(?:,|%2C)(-?[\d.]+)/i.exec(text(map_url) ?? '');
  const center = middle && point(Number(middle[1]), Number(middle[2]));
  const places = found.flatMap((each, index) => place(fields(each), index, center) ?? []);
  if (places.length < found.length) return undefined;
  return { query, location, center, places, place_links: [], note: null, units: 'metric', source: GOOGLE };
}

/** An imported reply that is such a result, as the call that it came from. What a model wrote here is never a card. */
export function withStreamlitPlaces(message: Message): Message {
  if (message.model !== null || message.status !== 'done' || message.parts.length !== 1) return message;
  const [part] = message.parts;
  const found = part?.type === 'text' && /^\s*[[{]/.test(part.text) && card(part.text);
  if (!found) return message;
  const call: ToolCall = {
    id: `streamlit-${message.id}`,
    model_id: null,
    parent: null,
    round: 0,
    name: 'find_locations',
    title: 'Find locations',
    server: null,
    arguments: { query: found.query, location: found.location },
    state: 'done',
    preview: null,
    result: { content: [part], structured: { card: 'places', ...found }, is_error: false },
    duration_ms: null,
  };
  return { ...message, parts: [{ type: 'tool_call', ...call }] };
}

import { expect, test } from 'vitest';
import type { JsonValue, ToolCall } from '../../src/api/bindings';
import { degrees, distance, speed, temperature } from '../../src/cards/measures';
import { cardOf, problemOf } from '../../src/cards/outcome';
import { landRings } from '../../src/cards/places/land';
import { fitView } from '../../src/cards/places/static-view';
import { clockTime, utcOffset } from '../../src/cards/wall-clock';
import { heightScale } from '../../src/cards/weather/plot';
import { fileSize } from '../../src/shared/text/format';

function call(structured: JsonValue, state: 'done' | 'failed', server: string | null = null): ToolCall {
  const result = { content: [], structured, is_error: state === 'failed' };
  const rest = { model_id: null, parent: null, round: 0, arguments: {}, preview: null, duration_ms: 1 };
  return { id: 'call', name: 'get_weather', title: 'Get weather', server, state, result, ...rest };
}

test("a server's result is no card, whatever it holds", () => {
  expect(cardOf(call({ card: 'file' }, 'done'))).toEqual({ card: 'file' });
  expect(cardOf(call({ card: 'file' }, 'done', 'files'))).toBeUndefined();
});

test('a mistake in the arguments is left to the model, if there is one', () => {
  const failed = (code: string) => call({ error: { code, message: 'No.', fix: 'Mend it.' } }, 'failed');
  expect(problemOf(failed('invalid'), false)).toBeUndefined();
  expect(problemOf(failed('invalid'), true)?.code).toBe('invalid');
  expect(problemOf(failed('quota'), false)?.code).toBe('quota');
});

test("measures come in the reader's units first", () => {
  expect(temperature(-0.4, 'metric')).toEqual(['0°C', '31°F']);
  expect(temperature(-20, 'imperial')).toEqual(['−4°F', '−20°C']);
  expect(degrees(null, 'metric')).toBe('–');
  expect(speed(16.1, 'imperial')).toEqual(['10 mph', '16 km/h']);
  expect(distance(0.123, 'metric')).toEqual(['120 m', '400 ft']);
  expect(distance(0.998, 'metric')[0]).toBe('1 km');
  expect([999, 1000, 999_990].map(fileSize)).toEqual(['999 B', '1 kB', '1 MB']);
});

test("a time stays the place's own", () => {
  expect(clockTime('2027-03-04T09:05:00-03:30')).toMatch(/9.05/);
  expect(['T09:05:00-03:30', 'T09:05:00+09:00', 'T09:05:00Z'].map(utcOffset)).toEqual(['UTC−3:30', 'UTC+9', 'UTC']);
});

test('a steady temperature is a line through the middle of the chart', () => {
  expect(heightScale([5, 5], 0, 100)(5)).toBe(50);
});

test.each([
  ['one place', [[52.5, 13.4]], 16],
  [
    'a town',
    [
      [52.5, 13.4],
      [52.52, 13.45],
    ],
    13,
  ],
  [
    'both sides of the date line',
    [
      [-16.8, 179.99],
      [-16.8, -179.98],
    ],
    14,
  ],
])("Google's map holds every marker of %s", (_, pairs, zoom) => {
  const points = pairs.map(([latitude = 0, longitude = 0]) => ({ latitude, longitude }));
  const view = fitView(points);
  expect(view.zoom).toBe(zoom);
  expect(view.locate(view.center).x).toBeCloseTo(0.5);
  expect(view.locate(view.center).y).toBeCloseTo(0.5);
  for (const { x, y } of points.map(view.locate))
    expect(Math.max(Math.abs(x - 0.5), Math.abs(y - 0.5))).toBeLessThan(0.45);
});

test('no coast jumps across the world', () => {
  const coasts = landRings().map((ring) => ring.filter(([latitude]) => latitude > -90));
  const steps = coasts.flatMap((ring) =>
    ring.map(([, east], index) => Math.abs(east - (ring[index - 1]?.[1] ?? east))),
  );
  expect(steps.length).toBeGreaterThan(1000);
  expect(Math.max(...steps)).toBeLessThan(180);
});

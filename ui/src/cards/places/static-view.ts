import type { Point } from '../../api/bindings';

/** The static map's size in its own pixels, and the part of it that the markers' tips may take. */
const SIZE = { x: 640, y: 320 };
const ROOM = { x: 560, y: 220 };
/** A marker stands above its tip, so the tips go this far below the middle. */
const HEADROOM = 12;
const WORLD_AT_ZOOM_0 = 256;
const MAX_ZOOM = 16;

interface StaticView {
  center: Point;
  zoom: number;
  /** Where a point falls, as shares of the image's width and height. */
  locate: (point: Point) => { x: number; y: number };
}

/** The closest view that holds all the points. Choosing it here is what tells us where Google draws each marker. */
export function fitView(points: Point[]): StaticView {
  const project = projectionAround(points[0]?.longitude ?? 0);
  const [across, down] = [extent(points.map((p) => project(p).x)), extent(points.map((p) => project(p).y))];
  const fitting = Math.log2(Math.min(ROOM.x / across.span, ROOM.y / down.span) / WORLD_AT_ZOOM_0);
  const zoom = Math.max(0, Math.min(MAX_ZOOM, Math.floor(fitting)));
  const world = WORLD_AT_ZOOM_0 * 2 ** zoom;
  const middle = { x: across.middle, y: down.middle - HEADROOM / world };
  return {
    center: unproject(middle),
    zoom,
    locate(point) {
      const { x, y } = project(point);
      return { x: 0.5 + ((x - middle.x) * world) / SIZE.x, y: 0.5 + ((y - middle.y) * world) / SIZE.y };
    },
  };
}

/** Web Mercator with the world 1 wide, cut opposite `meridian` so that neighbours across the date line stay together. */
function projectionAround(meridian: number) {
  return ({ latitude, longitude }: Point) => ({
    x: longitude / 360 - Math.round((longitude - meridian) / 360),
    y: -Math.asinh(Math.tan((latitude * Math.PI) / 180)) / (2 * Math.PI),
  });
}

function unproject({ x, y }: { x: number; y: number }): Point {
  return { latitude: (Math.atan(Math.sinh(-2 * Math.PI * y)) * 180) / Math.PI, longitude: (x - Math.round(x)) * 360 };
}

function extent(values: number[]) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return { middle: (low + high) / 2, span: high - low };
}

import 'leaflet/dist/leaflet.css';
import * as L from 'leaflet';
import type { Point, Units } from '../../api/bindings';
import { mapImage } from './images';

/** How many of the tiles in view could be had. */
export type Coverage = 'full' | 'partial' | 'none';

export interface Route {
  /** Latitudes and longitudes. */
  line: L.LatLngTuple[];
  /** It follows no roads. */
  isStraight: boolean;
}

interface Options {
  points: Point[];
  route?: Route;
  wheelZooms: boolean;
  oncoverage: (coverage: Coverage) => void;
}

const MARGINS: L.FitBoundsOptions = { paddingTopLeft: [48, 56], paddingBottomRight: [56, 36] };

/** All that Errand asks of Leaflet. It is given elements and numbers, and never a text, which it would take for HTML. */
export class LeafletMap {
  readonly #map: L.Map;
  readonly #tiles: L.TileLayer;
  readonly #resizing: ResizeObserver;
  /** What a route's map keeps in view through a change of size, until it is moved. */
  #framed: L.LatLngBounds | undefined;
  #hasLand = false;
  #isZooming = false;
  #removed = false;

  constructor(element: HTMLElement, { points, route, wheelZooms, oncoverage }: Options) {
    const animated = !matchMedia('(prefers-reduced-motion: reduce)').matches;
    this.#map = L.map(element, {
      attributionControl: false,
      zoomControl: false,
      scrollWheelZoom: wheelZooms,
      zoomAnimation: animated,
      fadeAnimation: false,
      minZoom: 2,
      maxZoom: 19,
    });
    this.fit(points, route);
    this.#map.createPane('land');

    // OpenStreetMap's policy allows only the tiles that are looked at, so none is fetched in passing.
    const onlyAtRest = { updateWhenIdle: true, updateWhenZooming: false };
    this.#tiles = L.tileLayer(mapImage('tiles/{z}/{x}/{y}.png'), { ...onlyAtRest, maxZoom: 19 });
    watchCoverage(this.#tiles, oncoverage);
    this.#tiles.addTo(this.#map);

    this.#resizing = new ResizeObserver(() => {
      const framed = this.#framed;
      this.#map.invalidateSize();
      if (framed) this.#frame(framed);
      this.#framed = framed;
    });
    this.#map.on('movestart', () => (this.#framed = undefined));
    this.#map.on('zoomstart zoomend', ({ type }) => (this.#isZooming = type === 'zoomstart'));
    this.#resizing.observe(element);
  }

  fit(points: Point[], route?: Route): void {
    const bounds = L.latLngBounds([...points.map(position), ...(route?.line ?? [])]);
    this.#frame(bounds);
    this.#framed = route && bounds;
  }

  #frame(bounds: L.LatLngBounds) {
    this.#map.fitBounds(bounds, { ...MARGINS, maxZoom: 16, animate: false });
  }

  /** Returns the function that takes it off. */
  showRoute({ line, isStraight }: Route): () => void {
    const classes = isStraight ? ['route straight'] : ['route-edge', 'route'];
    const strokes = classes.map((className) => L.polyline(line, { className, interactive: false }).addTo(this.#map));
    return () => strokes.forEach((stroke) => stroke.remove());
  }

  /** Pins an element to a point. Returns the function that takes it off. */
  pin(point: Point, element: HTMLElement): () => void {
    const icon = L.divIcon({ html: element, className: '', iconSize: [0, 0] });
    const marker = L.marker(position(point), { icon, interactive: false, keyboard: false }).addTo(this.#map);
    return () => marker.remove();
  }

  /** Returns the function that takes it off. */
  showScale(units: Units): () => void {
    const scale = L.control.scale({ metric: units === 'metric', imperial: units === 'imperial' }).addTo(this.#map);
    return () => scale.remove();
  }

  /** Puts the outline of the land under the tiles, where it shows through their gaps. */
  async showLand(): Promise<void> {
    const { landRings } = await import('./land');
    if (this.#removed || this.#hasLand) return;
    this.#hasLand = true;
    L.polygon(landRings(), { pane: 'land', className: 'land', interactive: false }).addTo(this.#map);
  }

  reveal(point: Point): void {
    this.#map.panInside(position(point), MARGINS);
  }

  zoomBy(levels: number): void {
    this.#map.setZoom(this.#map.getZoom() + levels);
  }

  reloadTiles(): void {
    this.#tiles.redraw();
  }

  remove(): void {
    this.#removed = true;
    this.#resizing.disconnect();
    // Or a zoom that is still under way would fetch tiles for nobody.
    this.#tiles.remove();
    // Leaflet ends a zoom on a timer, which fails if the map is gone.
    if (this.#isZooming) this.#map.once('zoomend', () => this.#map.remove());
    else this.#map.remove();
  }
}

function position({ latitude, longitude }: Point): L.LatLngTuple {
  return [latitude, longitude];
}

function watchCoverage(tiles: L.TileLayer, report: Options['oncoverage']) {
  const arrived = new Map<HTMLElement, boolean>();
  function settle() {
    const outcomes = [...arrived.values()];
    report(outcomes.every(Boolean) ? 'full' : outcomes.some(Boolean) ? 'partial' : 'none');
  }
  tiles.on('tileload', ({ tile }) => arrived.set(tile, true));
  tiles.on('tileerror', ({ tile }) => arrived.set(tile, false));
  tiles.on('tileunload', ({ tile }) => arrived.delete(tile));
  tiles.on('load', settle);
}

import { feature } from 'topojson-client';
import type { GeometryCollection, Topology } from 'topojson-specification';
import atlas from 'world-atlas/land-110m.json?raw';

type Ring = [latitude: number, longitude: number][];

/** Natural Earth's coarsest coastlines, with a copy of the world to each side for maps near the date line. */
export function landRings(): Ring[] {
  const topology = JSON.parse(atlas) as Topology<{ land: GeometryCollection }>;
  const rings = feature(topology, topology.objects.land)
    .features.flatMap(({ geometry }) => (geometry.type === 'MultiPolygon' ? geometry.coordinates.flat() : []))
    .map(flatten);
  return [-360, 0, 360].flatMap((shift) =>
    rings.map((ring): Ring => ring.map(([north, east]) => [north, east + shift])),
  );
}

/** The atlas is drawn on a sphere. On a flat map, a coast that crosses the date line would jump across the world. */
function flatten(positions: number[][]): Ring {
  const start = positions[0]?.[0] ?? 0;
  let previous = start;
  const ring: Ring = positions.map(([longitude = 0, latitude = 0]) => {
    previous = longitude - 360 * Math.round((longitude - previous) / 360);
    return [latitude, previous];
  });
  const circlesThePole = Math.abs(previous - start) > 180;
  return circlesThePole ? [...ring, [-90, previous], [-90, start]] : ring;
}

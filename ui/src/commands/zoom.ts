const STEPS = [0.5, 0.67, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2, 2.5, 3];

export function zoomedIn(zoom: number): number {
  return STEPS.find((step) => step > zoom) ?? zoom;
}

export function zoomedOut(zoom: number): number {
  return STEPS.findLast((step) => step < zoom) ?? zoom;
}

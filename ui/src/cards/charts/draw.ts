// The only module that loads Chart.js. Import it on demand.
import {
  ArcElement,
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PieController,
  PointElement,
  Title,
  Tooltip,
} from 'chart.js';
import { configure, type Configuration } from './configuration';
import { currentLook, onThemeChange } from './look';
import { heightOf, type Plot } from './plot';

const PICTURE = { width: 900, extraHeight: 200, margin: 24, scale: 2 };

Chart.register(BarController, LineController, PieController, ArcElement, BarElement, LineElement, PointElement);
Chart.register(CategoryScale, LinearScale, Legend, Title, Tooltip);
Chart.defaults.font.family = currentLook().font;

/** Keeps a chart on the canvas, in the page's colours. Returns how to end it. */
export function drawChart(canvas: HTMLCanvasElement, plot: Plot): () => void {
  const draw = () => new Chart(canvas, configure(plot, currentLook()));
  let chart = draw();
  const stopFollowing = onThemeChange(() => {
    chart.destroy();
    chart = draw();
  });
  return () => {
    stopFollowing();
    chart.destroy();
  };
}

/** A PNG as base64, with a title and a background, and of one size whatever the window's. */
export function chartPicture(plot: Plot): string {
  const look = currentLook();
  const { options, ...rest } = configure(plot, look);
  const title = { display: true, text: plot.title, color: look.text, font: { size: 18 }, padding: { bottom: 20 } };
  const configuration: Configuration = {
    ...rest,
    options: {
      ...options,
      responsive: false,
      devicePixelRatio: PICTURE.scale,
      layout: { padding: PICTURE.margin },
      plugins: { ...options?.plugins, title },
    },
    plugins: [{ id: 'background', beforeDraw: (chart) => fill(chart.ctx, look.background) }],
  };
  const canvas = document.createElement('canvas');
  canvas.width = PICTURE.width;
  canvas.height = heightOf(plot) + PICTURE.extraHeight;
  const chart = new Chart(canvas, configuration);
  try {
    return canvas.toDataURL('image/png').replace(/^.*?,/, '');
  } finally {
    chart.destroy();
  }
}

function fill(context: CanvasRenderingContext2D, colour: string) {
  context.save();
  context.fillStyle = colour;
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
  context.restore();
}

import { html } from "./html.ts";

export interface Bar {
  value: number;
  /** What the bar stands for, shown on hover. */
  label: string;
  failed?: boolean;
}

const WIDTH = 300;
const HEIGHT = 80;
/** With fewer bars, they keep this many's width. */
const LEAST_SLOTS = 20;

/** Bars from 0 to `top`, oldest first. */
export function barChart(
  title: string,
  bars: Bar[],
  format: (value: number) => string,
  top = Math.max(...bars.map(({ value }) => value)),
) {
  const slot = WIDTH / Math.max(bars.length, LEAST_SLOTS);
  const rectangles = bars.map(({ value, label, failed }, index) => {
    const height = Math.max(1, (HEIGHT * value) / (top || 1));
    return html`<rect class="${failed ? "failed" : "bar"}" x="${(index * slot).toFixed(1)}" y="${(HEIGHT - height).toFixed(1)}" width="${(0.8 * slot).toFixed(1)}" height="${height.toFixed(1)}"><title>${label}: ${format(value)}</title></rect>`;
  });
  const [first, latest] = [bars[0], bars.at(-1)].map((bar) => format(bar?.value ?? 0));
  return html`<figure><figcaption>${title} <strong>${latest}</strong></figcaption>
<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${title}: from ${first} to ${latest} over ${bars.length} runs">${rectangles}</svg>
<p class="quiet">0 to ${format(top)}; the newest run is last</p></figure>`;
}

/** A failure is taller as well as red, for those who do not see the colour. */
export const outcomeStrip = (outcomes: readonly string[]) =>
  html`<span class="strip" role="img" aria-label="${outcomes.join(", ")}">${outcomes.map((outcome) => html`<i class="${outcome}"></i>`)}</span>`;

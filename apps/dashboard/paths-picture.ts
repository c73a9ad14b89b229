import { append } from "../core/collections.ts";
import { nameOf } from "../core/paths.ts";
import type { Pick } from "../core/selection/selection.ts";
import { counted } from "../core/text.ts";
import { html } from "./html.ts";

export const MOST_PATHS = 10;

const BOX = { width: 210, height: 44 };
const GAP = { across: 56, down: 12 };
const MOST_LETTERS = 27;

interface Box {
  kind: "change" | "step" | "test";
  column: number;
  label: string;
}

const shortened = (text: string) => (text.length > MOST_LETTERS ? `…${text.slice(1 - MOST_LETTERS)}` : text);

/** A chain's label is "name (file)", or a path. */
function linesOf(label: string): [string, string] {
  const [, name = nameOf(label), file = label] = /^(.*) \((.*)\)$/s.exec(label) ?? [];
  return [shortened(name), shortened(file)];
}

/** The change, the first declaration after it, the last one or how many more there are, and the test's file. */
function boxesOf({ chain, changes, test }: Pick): Box[] {
  const [change = changes[0] ?? "any change", ...steps] = chain.slice(0, -1);
  const shown =
    steps.length > 2
      ? [steps[0] ?? "", `${counted(steps.length - 1, "more step")} (to ${linesOf(steps.at(-1) ?? "")[0]})`]
      : steps;
  return [
    { kind: "change", column: 0, label: change },
    ...shown.map((label, index): Box => ({ kind: "step", column: index + 1, label })),
    { kind: "test", column: 3, label: test.file },
  ];
}

/** The ways from changed code, on the left, to the first few test files. A dashed line is a rule or a widening. */
export function pathsPicture(picks: readonly Pick[]) {
  const firstOfFile = picks.filter((pick, index) => picks[index - 1]?.test.file !== pick.test.file);
  const paths = [...new Map(firstOfFile.map((pick) => [pick.test.file, pick])).values()].slice(0, MOST_PATHS);
  const rows = new Map<number, string[]>();
  const placed = new Map<string, Box & { x: number; y: number }>();
  const routes = paths.map((pick, row) =>
    boxesOf(pick).map((box) => {
      const key = `${box.column} ${box.label}`;
      if (!placed.has(key)) append(rows, box.column, key);
      // A box stands in the row of the first path that has it, so that a path runs level where it can.
      const place = placed.get(key) ?? {
        ...box,
        x: box.column * (BOX.width + GAP.across),
        y: row * (BOX.height + GAP.down),
      };
      placed.set(key, place);
      return place;
    }),
  );
  // Columns that no path uses are closed up.
  const used = [...rows.keys()].sort();
  for (const box of placed.values()) box.x = used.indexOf(box.column) * (BOX.width + GAP.across);

  const lines = routes.flatMap((route, index) =>
    route.slice(1).map((to, step) => {
      const from = route[step] ?? to;
      const [x, y, end] = [from.x + BOX.width, from.y + BOX.height / 2, to.y + BOX.height / 2];
      const bend = x + GAP.across / 2;
      const style = paths[index]?.chain.length ? "way" : "way guessed";
      return html`<path class="${style}" d="M${x} ${y}C${bend} ${y} ${bend} ${end} ${x + GAP.across} ${end}H${to.x}"/>`;
    }),
  );
  const boxes = [...placed.values()].map(({ kind, label, x, y }) => {
    const [name, file] = linesOf(label);
    return html`<g class="${kind}" transform="translate(${x} ${y})"><title>${label}</title><rect width="${BOX.width}" height="${BOX.height}" rx="6"/><text x="10" y="19">${name}</text><text class="file" x="10" y="35">${file}</text></g>`;
  });
  const width = used.length * (BOX.width + GAP.across) - GAP.across + 2;
  const height = paths.length * (BOX.height + GAP.down) - GAP.down + 2;
  return html`<svg class="paths" width="${width}" height="${height}" viewBox="-1 -1 ${width} ${height}" role="img" aria-label="Paths from changed code to tests. The table of tests has them as text.">${lines}${boxes}</svg>`;
}

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { hashText } from "../apps/core/languages/hash.ts";
import { checkOut, scratchFolder } from "./corpus.ts";
import { runProgram } from "./measure.ts";

const MODULES_PER_FOLDER = 39;
const TESTS_PER_FOLDER = 10;
const FILES_PER_FOLDER = MODULES_PER_FOLDER + TESTS_PER_FOLDER + 1;
const FUNCTIONS = 5;

const choose = (seed: string, count: number) => hashText(seed) % count;

/** About 70 lines. It uses an earlier module of its folder, and one of an earlier folder through its barrel. */
function moduleText(folder: number, module: number): string {
  const id = `${folder}x${module}`;
  const near = module > 0 ? choose(`near ${id}`, module) : undefined;
  const far = folder > 0 ? choose(`far ${id}`, folder) : undefined;
  const used = [`step${folder}x${near}n0`, `step${far}x${choose(id, MODULES_PER_FOLDER)}n1`];
  const imports = [
    near === undefined ? "" : `import { ${used[0]} } from "./m${near}.ts";`,
    far === undefined ? "" : `import { ${used[1]} } from "../f${far}/index.ts";`,
  ];
  const functions = Array.from({ length: FUNCTIONS }, (_, index) => {
    const next = imports[index] ? used[index] : index > 0 ? `step${id}n${index - 1}` : "Math.abs";
    return `export function step${id}n${index}(value: number): number {
  const parts = [value, ${index}, value * ${module}].filter((part) => part > 0);
  let total = 0;
  for (const part of parts) {
    if (part % 2 === 0) total += ${next}(part - 1);
    else total -= part;
  }
  return total;
}
`;
  });
  return `${imports.join("\n")}

${functions.join("\n")}
export class Store${id} {
  private readonly items = new Map<string, number>();

  add(key: string, value: number): void {
    this.items.set(key, step${id}n${FUNCTIONS - 1}(value));
  }

  total${choose(id, 500)}(): number {
    return [...this.items.values()].reduce((sum, value) => sum + step${id}n0(value), 0);
  }
}
`;
}

const testText = (folder: number, module: number) => `import { expect, test } from "vitest";
import { Store${folder}x${module} } from "./index.ts";

test("adds", () => {
  const store = new Store${folder}x${module}();
  store.add("a", 4);
  expect(store.total${choose(`${folder}x${module}`, 500)}()).toBeDefined();
});
`;

/** A checkout of a made-up TypeScript project with this many files, a fifth of them tests. */
export function syntheticCheckout(files: number): string {
  const root = scratchFolder();
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  write(
    "package.json",
    JSON.stringify({ type: "module", scripts: { test: "vitest" }, devDependencies: { vitest: "*" } }),
  );
  for (let folder = 0; folder < files / FILES_PER_FOLDER; folder++) {
    const modules = [...Array(MODULES_PER_FOLDER).keys()];
    write(`src/f${folder}/index.ts`, modules.map((module) => `export * from "./m${module}.ts";\n`).join(""));
    for (const module of modules) write(`src/f${folder}/m${module}.ts`, moduleText(folder, module));
    for (const module of modules.slice(-TESTS_PER_FOLDER))
      write(`src/f${folder}/m${module}.test.ts`, testText(folder, module));
  }
  const identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"];
  for (const args of [["init"], ["add", "--all"], ["commit", "--quiet", "-m", "Start"], ["repack", "-ad"]]) {
    runProgram(["git", ...identity, ...args], root);
  }
  return checkOut(root);
}

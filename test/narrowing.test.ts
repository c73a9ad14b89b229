import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { select } from "../apps/core/selection/select.ts";
import { readTraces } from "../apps/core/selection/traces/trace-file.ts";
import { mergeTraceSets } from "../apps/core/selection/traces/trace-set.ts";
import { tia } from "./support/cli.ts";
import { edits, GENERATED_TESTS, generatedFiles, resultsIn } from "./support/generated-project.ts";
import { createProject } from "./support/selection.ts";
import { NEW_TAX, SHOP } from "./support/shop.ts";

/** Runs all tests with `tia run --trace`, and gives the checkout's traces. */
async function trace({ repository, options }) {
  await tia(["run", "--all", "--trace"], { cwd: repository.path, env: { TIA_HOME: options.home } });
  return readTraces(options.home, repository.path);
}

const STATIC = ["test/checkout.test.js", "test/tax.test.js", "test/total.test.js"];

describe("with a trace in which checkout never reaches tax", async () => {
  const files = {
    ...SHOP,
    "src/total.js": SHOP["src/total.js"]
      .replace("export", "const FEE = 0;\n\nexport")
      .replace("net + ", "FEE + net + "),
    "src/checkout.js": SHOP["src/checkout.js"]
      .replace("export", "const LEAST = 0;\n\nexport")
      .replace("> 0", "> LEAST"),
  };
  const traces = await trace(createProject(files));
  const project = createProject(files, { traces });

  test("a change of its body drops that test and says why, in any clone", async () => {
    const { picks, dropped } = await project.analyse(NEW_TAX);
    expect(picks.map(({ test, confidence, reason }) => [test.name, confidence, reason])).toEqual([
      ["test/tax.test.js", 100, "tax (src/tax.js) changed, and a trace shows that test/tax.test.js runs it"],
      ["test/total.test.js", 100, "tax (src/tax.js) changed, and a trace shows that test/total.test.js runs it"],
    ]);
    expect(dropped.map(({ test, reason }) => [test.name, reason])).toEqual([
      ["test/checkout.test.js", expect.stringMatching(/^it can reach tax \(src\/tax.js\), but its trace shows/)],
    ]);
  });

  test("moved lines, and a new helper that only that body calls, do not matter", async () => {
    const text = `// New.\n\nfunction rate() {\n  return 0.3;\n}\n${SHOP["src/tax.js"].replace("0.2", "rate()")}`;
    expect(await project.select({ "src/tax.js": text })).toEqual(STATIC.slice(1));
  });

  test.each([
    ["a signature", { "src/tax.js": ["tax(net)", "tax(net, more)"] }],
    ["whether it yields", { "src/tax.js": ["function tax", "function* tax"] }],
    ["load-time code", { "src/tax.js": ["export", "globalThis.loaded = true;\nexport"] }],
    ["a constant", { "src/total.js": ["FEE = 0", "FEE = 1"] }],
  ])("a change of %s keeps the static answer", async (_, edit) => {
    expect(await project.select(edit)).toContain("test/checkout.test.js");
  });

  test.each([
    [
      "a constant that reroutes the test",
      { "src/checkout.js": files["src/checkout.js"].replace("LEAST = 0", "LEAST = -1") },
    ],
    ["a function that the test runs", { "src/checkout.js": files["src/checkout.js"].replace("> LEAST", ">= LEAST") }],
    ["the test", { "test/checkout.test.js": SHOP["test/checkout.test.js"].replace("(0)", "(1)") }],
    ["the runner's set-up", { "package.json": SHOP["package.json"].replace("--test", "--no-warnings --test") }],
    ["a file whose use is unknown", { "flags.yaml": "on" }],
  ])("an earlier commit that changed %s brings back the static answer", async (_, earlier) => {
    expect(await createProject({ ...files, ...earlier }, { traces }).select(NEW_TAX)).toEqual(STATIC);
  });

  test.each([
    ["is from another system", { platform: "aix" }],
    ["failed", { passed: false }],
    ["skipped the test", { skipped: ["test/checkout.test.js"] }],
  ])("a trace that %s drops nothing", async (_, fault) => {
    const faulty = { ...traces, traces: traces.traces.map((one) => ({ ...one, ...fault })) };
    expect(await project.select(NEW_TAX, { traces: faulty })).toEqual(STATIC);
  });

  test("a newer failed trace of the same code replaces one that passed", async () => {
    const failed = {
      ...traces,
      traces: traces.traces.map((one) => ({ ...one, passed: false, recordedAt: one.recordedAt + 1 })),
    };
    expect(await project.select(NEW_TAX, { traces: mergeTraceSets(failed, traces) })).toEqual(STATIC);
  });
});

test("a trace adds a test that static analysis misses, and --why explains picks and drops", async () => {
  const hidden =
    'import "node:test";\nconst load = Reflect.construct(Object.constructor, [atob("cmV0dXJuIGltcG9ydChhcmd1bWVudHNbMF0p")]);\n(await load(new URL(atob("Li4vc3JjL3RheC5qcw=="), import.meta.url).href))[atob("dGF4")](1);\n';
  const project = createProject({ ...SHOP, "test/hidden.test.js": hidden });
  await trace(project);
  project.repository.write(NEW_TAX);
  const why = async (name) =>
    (await tia(["affected", "--why", name], { cwd: project.repository.path, env: { TIA_HOME: project.options.home } }))
      .stdout;
  expect(await why("test/hidden.test.js")).toBe(
    "test/hidden.test.js is picked: tax (src/tax.js) changed, and a trace shows that test/hidden.test.js runs it\n",
  );
  expect(await why("test/checkout.test.js")).toMatch(/^test\/checkout.test.js is left out: it can reach tax/);
  expect(await why("test/sign-in.test.js")).toBe("test/sign-in.test.js is left out: it reaches none of the changes\n");
});

test("through random edits and commits, with traces of every age, no test whose result changes is left out", async () => {
  let choices = {};
  const project = createProject(generatedFiles(choices));
  let results = resultsIn(project.repository.path);
  let base = project.repository.git("rev-parse", "HEAD");
  const ages = [];
  const counts = { changed: 0, dropped: 0 };
  for (const [step, edit] of fc.sample(edits, { seed: 7, numRuns: 40 }).entries()) {
    if (step % 10 === 0) ages.push(await trace(project));
    choices = { ...choices, ...edit };
    project.repository.write(generatedFiles(choices));
    const now = resultsIn(project.repository.path);
    const changed = GENERATED_TESTS.filter((_, index) => now[index] !== results[index]);
    const range = { directory: project.repository.path, base };
    for (const traces of [undefined, ...ages]) {
      const { picks, dropped } = await select(range, { ...project.options, traces });
      expect(
        picks.map(({ test }) => test.name),
        JSON.stringify({ step, edit }),
      ).toEqual(expect.arrayContaining(changed));
      counts.dropped += dropped.length;
    }
    counts.changed += changed.length;
    base = project.repository.commit();
    results = now;
  }
  expect(Math.min(counts.changed, counts.dropped)).toBeGreaterThan(5);
});

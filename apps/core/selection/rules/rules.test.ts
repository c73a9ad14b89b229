import fc from "fast-check";
import { expect, test } from "vitest";
import { writeFiles } from "../../../../test/support/repository.ts";
import { createProject } from "../../../../test/support/selection.ts";
import { NEW_TAX, SHOP } from "../../../../test/support/shop.ts";
import { combineRules } from "./combine.ts";
import { parseRules } from "./rules-file.ts";

const FILE = "impact-rules.conf.json";
const SIGN_IN = { "src/auth/sign-in.js": ["owner", "admin"] };
const rule = (fields = {}) => ({
  id: "auth",
  name: "Sign-in",
  riskLevel: "high",
  filePatterns: ["src/auth/*"],
  testPaths: ["test/checkout.test.js"],
  ...fields,
});
const shopWith = (rules, files = {}) => createProject({ ...SHOP, ...files, [FILE]: JSON.stringify(rules) });
const rows = ({ picks }) => picks.map(({ test, confidence, riskLevel }) => [test.name, confidence, riskLevel]);

test.each([
  ["src/auth/sign-in.js", 95],
  [".\\src\\auth\\sign-in.js", 95],
  ["src/auth/*", 70],
  ["src/auth/**", 70],
  ["src/auth/", 70],
  ["src/**", 45],
  ["**/*.js", 45],
  ["src/*", 0],
])("the pattern %s has confidence %d", (pattern, confidence) => {
  const current = parseRules(JSON.stringify({ rules: [rule({ filePatterns: [pattern] })] }), FILE);
  expect(combineRules({ current }, {}).rules[0].confidenceFor("src/auth/sign-in.js")).toBe(confidence);
});

test("a rule adds its tests, and gives its risk level to every test behind the change", async () => {
  const project = shopWith({ rules: [rule({ riskLevel: "LOW" })] });
  const selection = await project.analyse(SIGN_IN);
  expect(rows(selection)).toEqual([
    ["test/sign-in.test.js", 95, "low"],
    ["test/checkout.test.js", 70, "low"],
  ]);
  expect(selection.picks[1].reason).toBe('rule "Sign-in" matches src/auth/sign-in.js');
  expect(selection.modules).toEqual([
    { name: "Sign-in", ruleId: "auth", riskLevel: "low", files: ["src/auth/sign-in.js"] },
  ]);
  expect(await project.select({ "src/auth/sign-in.js": ["export", "// Why.\nexport"] })).toEqual([]);
});

test("a rule that picks tests for an unknown file spares the widening, and one that names no test is reported", async () => {
  const project = shopWith({
    rules: [rule({ filePatterns: ["db/*"] }), rule({ id: "gone", filePatterns: ["ops/*"], testPaths: ["e2e"] })],
  });
  const selection = await project.analyse({ "db/a.sql": "x" });
  expect([rows(selection), selection.widened]).toEqual([[["test/checkout.test.js", 70, "high"]], []]);
  expect(selection.warnings).toEqual([
    'Rule "gone": "e2e" names no existing test. Correct it, or add the file to testPatterns.',
  ]);
  expect(await project.select({ "ops/a.sql": "x" })).toHaveLength(4);
});

test("alwaysRun, ignore and testPatterns apply", async () => {
  const project = shopWith(
    { alwaysRun: ["test/sign-in.*"], ignore: ["ops/**", "!ops/keep.sql", "src/total.js"], testPatterns: ["checks/*"] },
    { "checks/tax.js": 'import { tax } from "../src/tax.js";\ntax(1);' },
  );
  expect(await project.select({})).toEqual([]);
  expect(await project.select({ "ops/a.sql": "x", "src/total.js": ["+", "-"] })).toEqual(["test/sign-in.test.js"]);
  expect(await project.select({ "ops/keep.sql": "x" })).toHaveLength(5);
  expect(await project.select(NEW_TAX)).toContain("checks/tax.js");
});

test("testPatterns takes out a test, once the base has that too", async () => {
  const rules = { testPatterns: ["!test/total.*"] };
  expect(await shopWith(rules).select(NEW_TAX)).toEqual(["test/checkout.test.js", "test/tax.test.js"]);
  expect(await shopWith({}).select({ ...NEW_TAX, [FILE]: JSON.stringify(rules) })).toHaveLength(3);
});

test("a change that edits the rules gets the selections of the old and the new ones", async () => {
  const project = shopWith({ rules: [rule()] });
  const edited = JSON.stringify({ rules: [rule({ testPaths: ["test/tax.test.js"] })], ignore: ["src/**"] });
  expect(await project.select({ ...SIGN_IN, [FILE]: edited })).toEqual([
    "test/checkout.test.js",
    "test/sign-in.test.js",
    "test/tax.test.js",
  ]);
  expect(await project.select({ ...SIGN_IN, [FILE]: null })).toEqual(["test/checkout.test.js", "test/sign-in.test.js"]);
});

test("the config folder's rules apply by appliesTo, and its last good version outlives a bad edit", async () => {
  const project = createProject(SHOP);
  const of = (module) => ({ repository: async () => ({ name: "shop", module }) });
  writeFiles(project.options.configDir, {
    [FILE]: JSON.stringify({ rules: [rule({ appliesTo: { modules: ["orders"] } })] }),
  });
  expect(await project.select(SIGN_IN, of("Orders"))).toHaveLength(2);
  expect(await project.select(SIGN_IN, of("Billing"))).toHaveLength(1);
  expect(await project.select(SIGN_IN, of(undefined))).toHaveLength(1);
  writeFiles(project.options.configDir, { [FILE]: "{" });
  const { picks, warnings } = await project.analyse(SIGN_IN, of("Orders"));
  expect([picks.length, warnings]).toEqual([2, [expect.stringContaining("The last good config stays in use")]]);
});

test("a repository's own scoped rule applies to a checkout that is not monitored", async () => {
  expect(await shopWith({ rules: [rule({ appliesTo: { modules: ["Orders"] } })] }).select(SIGN_IN)).toHaveLength(2);
});

test("a bad rules file is an error with its line, and a change that mends it is judged by the new one", async () => {
  const project = createProject({ ...SHOP, [FILE]: '{\n "rules": [\n  { "id": "a", "filePattern": [] }]}' });
  await expect(project.analyse(SIGN_IN)).rejects.toMatchObject({
    code: "invalid_config",
    message: expect.stringContaining(`${FILE}, line 3`),
  });
  const mended = `\uFEFF// Ours.\r\n${JSON.stringify({ rules: [rule()] })}\r\n`;
  const { picks, warnings } = await project.analyse({ ...SIGN_IN, [FILE]: mended });
  expect([picks.length, warnings]).toEqual([2, [expect.stringMatching(/^The base's rules are left out/)]]);
});

test("any pattern gives rules that match, or a config error", () => {
  const pattern = fc.string({ unit: fc.constantFrom(..."*?![]{}()/\\.,+@|a-^$") });
  const property = fc.property(pattern, (text) => {
    try {
      const current = parseRules(
        JSON.stringify({ rules: [rule({ filePatterns: [text], testPaths: [text] })], ignore: [text] }),
        FILE,
      );
      expect([0, 45, 70, 95]).toContain(combineRules({ current }, {}).rules[0].confidenceFor("a/a.a"));
    } catch (error) {
      expect(error.code, error.message).toBe("invalid_config");
    }
  });
  fc.assert(property, { seed: 5, numRuns: 1000 });
});

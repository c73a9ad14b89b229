const spec = (imports: string, check: string) =>
  `import assert from "node:assert";\nimport { test } from "node:test";\n${imports}\ntest("works", () => assert.ok(${check}));\n`;

/** A small project whose tests Node runs by itself: `checkout` → `total` → `tax`, and `signIn` apart. */
export const SHOP = {
  "package.json": JSON.stringify({ name: "shop", type: "module", scripts: { test: "node --test" } }),
  "README.md": "# Shop\n",
  "src/tax.js": "export function tax(net) {\n  return net * 0.2;\n}\n\nexport function unused() {\n  return 1;\n}\n",
  "src/total.js": 'import { tax } from "./tax.js";\n\nexport function total(net) {\n  return net + tax(net);\n}\n',
  "src/checkout.js":
    'import { total } from "./total.js";\n\nexport function checkout(net) {\n  return net > 0 ? total(net) : 0;\n}\n',
  "src/auth/sign-in.js": 'export function signIn(name) {\n  return name === "owner";\n}\n',
  "test/tax.test.js": spec('import { tax } from "../src/tax.js";', "tax(10) === 2"),
  "test/total.test.js": spec('import { total } from "../src/total.js";', "total(10) === 12"),
  "test/checkout.test.js": spec('import { checkout } from "../src/checkout.js";', "checkout(0) === 0"),
  "test/sign-in.test.js": spec('import { signIn } from "../src/auth/sign-in.js";', 'signIn("owner")'),
};

export const SHOP_TESTS = ["test/checkout.test.js", "test/sign-in.test.js", "test/tax.test.js", "test/total.test.js"];

export const NEW_TAX = { "src/tax.js": SHOP["src/tax.js"].replace("0.2", "0.25") };

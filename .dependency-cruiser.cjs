/** Imports go down this list, and may skip levels. */
const layers = [
  ["cli"],
  ["server"],
  ["dashboard"],
  ["core/tools"],
  ["core/risk", "core/monitoring", "core/onboarding"],
  ["core/history"],
  ["core/selection"],
  ["core/runners", "core/reports"],
  ["core/languages"],
  ["core/access", "core/jobs"],
  ["core/git", "core/store", "core/config", "core/steps"],
];
const anyOf = (folders) => `^apps/(${folders.join("|")})/`;

module.exports = {
  forbidden: [
    ...layers.slice(1).map((folders, index) => ({
      name: `layer-${folders[0].replace("core/", "")}`,
      severity: "error",
      from: { path: anyOf(folders) },
      to: { path: anyOf(layers.slice(0, index + 1).flat()) },
    })),
    {
      name: "folder-without-a-layer",
      severity: "error",
      from: {},
      to: { path: "^apps/", pathNot: [anyOf(layers.flat()), "^apps/core/[^/]+$"] },
    },
    {
      name: "core-knows-no-transport",
      severity: "error",
      from: { path: "^apps/core/" },
      to: { path: "(^|/)(fastify|@fastify|@modelcontextprotocol|commander)(/|$)" },
    },
    {
      name: "no-cycles",
      severity: "error",
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
  ],
  options: {
    tsPreCompilationDeps: true,
    doNotFollow: { path: "node_modules" },
    exclude: { path: "\\.test\\.ts$|/generated/" },
  },
};

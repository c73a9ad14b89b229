const { fileURLToPath } = require("node:url");
const junit = require("./junit.cjs");

module.exports = async function* reporter(events) {
  const cases = [];
  const open = [];
  for await (const { type, data } of events) {
    if (type === "test:start") {
      open.length = data.nesting;
      if (open.at(-1)) open.at(-1).isParent = true;
      open.push({ name: data.name, file: data.file });
    }
    if (type !== "test:pass" && type !== "test:fail") continue;
    const { error, duration_ms: ms, type: kind } = data.details;
    const chain = open.slice(0, data.nesting + 1);
    const skipped = data.skip !== undefined || data.todo !== undefined;
    const failed = type === "test:fail" && !skipped;
    // A suite is a case only if it is skipped as a whole, or fails by itself.
    const isGroup = chain.at(-1)?.isParent || (kind === "suite" && !skipped);
    if (isGroup && (!failed || error?.failureType === "subtestsFailed")) continue;
    // The outermost test is the least likely to be declared in a helper's file.
    const file = chain[0]?.file ?? data.file ?? "";
    cases.push({
      file: file.startsWith("file:") ? fileURLToPath(file) : file,
      titles: chain.map(({ name }) => name),
      ms,
      skipped,
      failure: failed ? (error?.cause?.stack ?? error?.message ?? "") : undefined,
    });
  }
  yield junit(cases);
};

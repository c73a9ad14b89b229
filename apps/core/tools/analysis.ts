import { z } from "zod";
import type { Range } from "../git/snapshot.ts";
import { keptFlakyTests } from "../history/flaky-marks.ts";
import { knownFlakyTests } from "../history/sightings.ts";
import { storedTraces } from "../history/traces.ts";
import { ownTurn } from "../pace.ts";
import type { CommandOptions } from "../runners/commands.ts";
import { remarksOn } from "../selection/affected.ts";
import { type SelectOptions, select } from "../selection/select.ts";
import type { Selection } from "../selection/selection.ts";
import { readTraces } from "../selection/traces/trace-file.ts";
import { type ChangeRequest, changeInput, changeOutput, forChange } from "./change.ts";
import { type PageRequest, pageInput, pageOutput } from "./paging.ts";
import type { Target } from "./target.ts";
import type { Call } from "./tool.ts";

// What the four analyses share: one selection, and the fields that describe it.

export const analysisInput = { ...changeInput, ...pageInput };

export const remarkFields = {
  empty_reason: z.string().optional().describe("Why no test is selected."),
  warnings: z.array(z.string()).optional(),
};

export const analysisOutput = <Shape extends z.ZodRawShape>(shape: Shape) =>
  changeOutput({ ...shape, ...remarkFields, ...pageOutput });

/** An analysis may fetch a mirror and fill caches, but changes nothing that a user can see. */
export const analysisAnnotations = {
  readOnlyHint: true,
  destructiveHint: false,
  idempotentHint: true,
  openWorldHint: false,
};

export const riskLevelField = z.enum(["high", "medium", "low"]);
export const commandsField = z
  .array(z.object({ argv: z.array(z.string()), cwd: z.string() }))
  .describe("They run the whole selection, also when a list is cut. cwd is relative to the repository.");
export const untestedField = z
  .array(z.object({ file: z.string(), name: z.string().optional(), line: z.number().optional() }))
  .describe("Changed code that no test reaches.");
export const widenedField = z
  .array(z.object({ file: z.string(), cause: z.string() }))
  .describe("Changes that forced a wider selection.");

export interface Analysed {
  selection: Selection;
  target: Target;
  range: Range;
  /** The names of the tests that are known to be flaky. */
  flaky: ReadonlySet<string>;
  commandOptions: CommandOptions;
}

/** The commands' part of a 10 KB answer. */
const COMMAND_BYTES = 4000;
/** A caller who asks for this many entries is a program, and takes long commands too. */
const PROGRAM_LIMIT = 1000;

/** Where the tests will run. Unpushed work may come from any system, so there the client has to say. */
function platformOf({ client_os, upload }: ChangeRequest): string {
  if (!client_os) return upload ? "unknown" : process.platform;
  return /^win/i.test(client_os) ? "win32" : /^(mac|darwin|osx)/i.test(client_os) ? "darwin" : client_os.toLowerCase();
}

export const selectOptions = ({ settings, signal, progress }: Call, { name, monitor }: Target): SelectOptions => ({
  ...settings,
  repository: async () => monitor ?? { name },
  signal,
  progress,
});

/** A checkout has them in files, which spares opening the database. */
async function knowledgeOf({ id, checkout }: Target, call: Call) {
  const { home } = call.settings;
  if (checkout) return { traces: readTraces(home, checkout.root), flaky: keptFlakyTests(home, checkout.root) };
  const store = await call.store();
  return { traces: await storedTraces(store, id), flaky: await knownFlakyTests(store, id) };
}

/** Selects for the change that a request names, and answers with what `describe` makes of that. */
export function forSelection<Result extends object>(
  tool: string,
  input: ChangeRequest & PageRequest,
  call: Call,
  describe: (analysed: Analysed) => Result | Promise<Result>,
) {
  return forChange(tool, input, call, async (target, range) => {
    const { traces, flaky } = await knowledgeOf(target, call);
    const platform = platformOf(input);
    const selection = await select(range, { ...selectOptions(call, target), traces, platform });
    // All who waited for one selection wake at once.
    await ownTurn();
    const unbounded = call.unlimited || (input.limit ?? 0) >= PROGRAM_LIMIT;
    const commandOptions = {
      platform,
      checkout: target.checkout?.root,
      maxBytes: unbounded ? undefined : COMMAND_BYTES,
    };
    return { ...remarksOn(selection), ...(await describe({ selection, target, range, flaky, commandOptions })) };
  });
}

import { z } from "zod";

/** Codex cuts a result near 12 KB. This leaves room for `status` within 10 KB. */
const ANSWER_BYTES = 9900;

/** Spread into the input of a tool that returns lists. */
export const pageInput = {
  limit: z.int().min(1).optional().describe("The most entries of each list, at least 1. Default: what fits in 10 KB."),
  cursor: z
    .string()
    .regex(/^\d{1,9}$/, "pass the next_cursor of the previous answer")
    .optional()
    .describe("The next_cursor of the previous answer, with the other arguments unchanged."),
};

/** Spread into its output. */
export const pageOutput = {
  totals: z.record(z.string(), z.number()).optional().describe("The full length of each list that was cut."),
  next_cursor: z.string().optional(),
};

export interface PageRequest {
  limit?: number;
  cursor?: string;
}

type Page = { totals?: Record<string, number>; next_cursor?: string };
type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields => typeof value === "object" && value !== null;
const listIn = (part: Fields, name: string): unknown[] => (Array.isArray(part[name]) ? part[name] : []);
const repositoriesIn = (result: Fields): Fields[] => listIn(result, "repositories").filter(isFields);
const sizeOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** Cuts the named lists to one page, all at the same positions: the result's own, and those of its `repositories`. */
export function paged<Result extends Fields>(
  result: Result,
  names: string[],
  request: PageRequest,
  call: { unlimited: boolean },
): Result & Page {
  const start = Number(request.cursor ?? 0);
  const repositories = repositoriesIn(result);
  const lists = [result, ...repositories].flatMap((part) => names.map((name) => listIn(part, name)));
  const longest = Math.max(0, ...lists.map((list) => list.length));
  const pageTo = (end: number): Result & Page => ({
    ...cut(result, names, start, end),
    ...(repositories.length > 0 && { repositories: repositories.map((part) => cut(part, names, start, end)) }),
    ...(end < longest && { next_cursor: String(end) }),
  });

  if (request.limit !== undefined) return pageTo(start + request.limit);
  if (call.unlimited) return pageTo(longest);
  let room = ANSWER_BYTES - sizeOf(pageTo(start));
  let end = start;
  for (; end < longest; end++) {
    for (const list of lists) room -= end < list.length ? sizeOf(list[end]) + 1 : 0;
    // A page holds at least one entry, or paging would never end.
    if (room < 0 && end > start) break;
  }
  return pageTo(end);
}

function cut<Part extends Fields>(part: Part, names: string[], start: number, end: number): Part & Page {
  const lists = names
    .map((name) => [name, listIn(part, name)] as const)
    .filter(([, list]) => list.length > (start > 0 ? 0 : end));
  if (lists.length === 0) return part;
  return {
    ...part,
    ...Object.fromEntries(lists.map(([name, list]) => [name, list.slice(start, end)])),
    totals: Object.fromEntries(lists.map(([name, list]) => [name, list.length])),
  };
}

/** The pages so far and the next one, as one result. The lists that `next.totals` names are joined, and instructions. */
export function joinPages<Result extends Fields>(first: Result, next: Fields): Result & Page {
  const names = isFields(next.totals) ? Object.keys(next.totals) : [];
  if (next.instructions) names.push("instructions");
  const nextRepositories = repositoriesIn(next);
  return {
    ...first,
    ...Object.fromEntries(names.map((name) => [name, [...listIn(first, name), ...listIn(next, name)]])),
    ...(nextRepositories.length > 0 && {
      repositories: repositoriesIn(first).map((part, index) => joinPages(part, nextRepositories[index] ?? {})),
    }),
    ...("next_call" in first && { message: next.message, next_call: next.next_call }),
    ...(typeof next.count === "number" && { count: Number(first.count) + next.count }),
    totals: undefined,
    next_cursor: typeof next.next_cursor === "string" ? next.next_cursor : undefined,
  };
}

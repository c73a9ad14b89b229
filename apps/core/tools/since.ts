import { z } from "zod";
import { TiaError } from "../errors.ts";
import { requestId } from "../monitoring/forges/forge.ts";
import type { Since } from "../monitoring/merge-requests.ts";
import { parseTime } from "../monitoring/time.ts";

export const sinceInput = {
  sinceDate: z
    .string()
    .optional()
    .describe('A date such as "2026-03-02", or "2026-03-02T09:00+01:00". With no time zone it is UTC.'),
  sinceMrId: z.union([z.string(), z.int()]).optional().describe("A merged request's number. It needs name."),
};

export const mergeRequestEntry = z.object({
  id: z.string(),
  title: z.string(),
  author: z.string(),
  merged_at: z.string(),
  base_sha: z.string().describe("The branch's head before the merge."),
  merge_sha: z.string(),
});

export const invalidInput = (message: string) => new TiaError("invalid_input", message);

export function readSince(input: {
  name?: string;
  sinceDate?: string;
  sinceMrId?: string | number;
}): Since | undefined {
  const { name, sinceDate, sinceMrId } = input;
  if (sinceDate !== undefined && sinceMrId !== undefined) throw invalidInput("Give sinceDate or sinceMrId, not both.");
  if (sinceDate !== undefined) {
    const date = parseTime(sinceDate);
    if (date) return { date };
    throw invalidInput('sinceDate is no date. Write it as "2026-03-02", or as "2026-03-02T09:00+01:00".');
  }
  if (sinceMrId === undefined) return undefined;
  if (!name) throw invalidInput("sinceMrId needs name, since each repository numbers its own merge requests.");
  const id = requestId.safeParse(String(sinceMrId).trim().replace(/^[#!]/, "")).data;
  if (id) return { id };
  throw invalidInput("sinceMrId is no merge request's number. Write it as 42.");
}

import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { relative, resolve } from "node:path";
import picomatch from "picomatch";
import type { Limits } from "../config/limits.ts";
import { TiaError } from "../errors.ts";
import { folderOf } from "../paths.ts";
import { type Bytes, fileBytes, readReport } from "../reports/read.ts";
import type { Report } from "../reports/report.ts";
import { filesBelow } from "../runners/fresh-files.ts";

/** A report as it was read, with the paths and names that it gives itself. */
export interface ParsedReport {
  report: Report;
  /** Equal for a report that is sent twice. */
  digest: string;
  /** The repository's folder that the report lies in, or that its runner ran in. */
  near: string;
}

export async function parseReport(bytes: Bytes, name: string, near: string, limits: Limits): Promise<ParsedReport> {
  const hash = createHash("sha256");
  async function* hashed() {
    for await (const chunk of bytes) {
      hash.update(chunk);
      yield chunk;
    }
  }
  return { report: await readReport(hashed(), name, limits), digest: hash.digest("hex"), near };
}

export const pathIn = (root: string, path: string): string => relative(root, path).replaceAll("\\", "/");

/** The files that a path names: itself, the XML files below a folder, or the matches of a glob. */
export async function filesNamed(given: string, cwd: string, allowed = (path: string) => path): Promise<string[]> {
  const stats = statSync(allowed(resolve(cwd, given)), { throwIfNoEntry: false });
  const scanned = picomatch.scan(given.replaceAll("\\", "/"));
  if (stats ? !stats.isDirectory() : !scanned.isGlob) return [resolve(cwd, stats ? given : scanned.input)];
  const folder = allowed(resolve(cwd, stats ? given : scanned.base));
  const matches = picomatch(stats ? "**/*.xml" : scanned.glob, { ignore: "**/node_modules/**" });
  const files = (await filesBelow(folder)).filter((file) => matches(pathIn(folder, file))).sort();
  if (files.length > 0) return files;
  throw new TiaError("invalid_report", `There is no report in ${given}. Run the tests first, or check the path.`);
}

interface Reading {
  /** The top of the checkout. */
  root: string;
  /** Where relative paths start. */
  cwd: string;
  limits: Limits;
  /** Throws for a path that the caller may not read. */
  allowed?(path: string): string;
}

/** Reads the reports that a user names. `paths` tells where in the checkout they lie. */
export async function readReportFiles(
  given: readonly string[],
  { root, cwd, limits, allowed = (path) => path }: Reading,
) {
  const reports: ParsedReport[] = [];
  const paths = new Set<string>();
  for (const name of given) {
    for (const file of await filesNamed(name, cwd, allowed)) {
      const path = pathIn(root, file);
      paths.add(path);
      const near = path.startsWith("../") ? pathIn(root, cwd) : folderOf(path);
      reports.push(await parseReport(fileBytes(allowed(file), limits.uploadBytes), pathIn(cwd, file), near, limits));
    }
  }
  return { reports, paths };
}

import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gunzipSync } from "node:zlib";

/** Each `NAME.csv.gz` in a folder. The cells are plain numbers, so nothing is quoted. */
export function numberTables(folder: string): { name: string; rows: Record<string, number>[] }[] {
  return readdirSync(folder)
    .filter((file) => file.endsWith(".csv.gz"))
    .map((file) => {
      const lines = gunzipSync(readFileSync(join(folder, file)))
        .toString()
        .trim()
        .split(/\r?\n/);
      const [columns = [], ...rows] = lines.map((line) => line.split(","));
      return {
        name: basename(file, ".csv.gz"),
        rows: rows.map((cells) => Object.fromEntries(columns.map((column, index) => [column, Number(cells[index])]))),
      };
    });
}

import { mkdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { temporaryFolder } from "../../../test/support/repository.ts";
import { withLock } from "./folder-lock.ts";

test("callers that all find a killed holder's lock still hold it one at a time", async () => {
  const mostAtOnce = async () => {
    const path = join(temporaryFolder(), "mirror");
    mkdirSync(`${path}.lock`);
    utimesSync(`${path}.lock`, 1, 1);
    let holders = 0;
    const hold = async () => {
      const count = ++holders;
      await sleep(10);
      holders--;
      return count;
    };
    const callers = Array.from({ length: 8 }, (_, index) =>
      sleep(index % 3).then(() => withLock(path, new AbortController().signal, hold)),
    );
    return Math.max(...(await Promise.all(callers)));
  };
  expect(await Promise.all(Array.from({ length: 20 }, mostAtOnce))).toEqual(Array(20).fill(1));
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { createRepository } from "../../../test/support/repository.ts";
import { listFiles, storedSnapshot } from "./snapshot.ts";

test("blobs of any size are read whole, however git's output is cut, and larger ones are left out", async () => {
  const sizes = [0, 1, ...fc.sample(fc.nat(150_000), { seed: 8, numRuns: 40 })];
  const contents = sizes.map((size, index) => Buffer.alloc(size, `${index}\n`));
  const { path: directory } = createRepository(Object.fromEntries(contents.entries()));
  const snapshot = storedSnapshot({ directory }, await listFiles({ directory }, "HEAD"));
  const read = await snapshot.read([...contents.keys(), 1].map(String), 100_000);
  const asText = (bytes) => bytes && Buffer.from(bytes).toString();
  expect(read.map(asText)).toEqual(
    [...contents, contents[1]].map((bytes) => asText(bytes.length > 100_000 ? undefined : bytes)),
  );
});

test("a missing object is an error that names it", async () => {
  const { path: directory } = createRepository({ a: "1" });
  const snapshot = storedSnapshot(
    { directory },
    new Map([["b", "1".repeat(40)], ...(await listFiles({ directory }, "HEAD"))]),
  );
  await expect(snapshot.read(["b", "a"], 10)).rejects.toMatchObject({
    code: "git_failed",
    message: expect.stringContaining("1111"),
  });
});

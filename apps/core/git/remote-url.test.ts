import fc from "fast-check";
import { expect, test } from "vitest";
import { identifyRemote } from "./identity.ts";
import { remoteKey, withoutCredentials } from "./remote-url.ts";

test.each([
  ["https://example.com/team/shop.git", "example.com/team/shop"],
  ["HTTPS://me:p@ss@Example.com:8443/Team/My%20Shop/?token=1", "example.com/team/my shop"],
  ["git@example.com:team/shop.git", "example.com/team/shop"],
  ["example.com:/team/shop", "example.com/team/shop"],
  ["ssh://git@[::1]:2222/team/shop.git/", "[::1]/team/shop"],
  ["file:///srv/My%20Shop.git", "/srv/My Shop"],
  ["/srv/a:b/Shop/.git", "/srv/a:b/Shop"],
  ["C:\\work\\shop\\.git", "C:/work/shop"],
])("%s has the key %s", (url, key) => {
  expect(remoteKey(url)).toBe(key);
});

test("credentials go, and an ssh user stays", () => {
  const urls = [
    "https://token@example.com/a?key=1",
    "https://me:p@ss@example.com/a",
    "ssh://git:pw@example.com/a",
    "git@example.com:a",
  ];
  expect(urls.map(withoutCredentials)).toEqual([
    "https://example.com/a",
    "https://example.com/a",
    "ssh://git@example.com/a",
    "git@example.com:a",
  ]);
});

test("any text has an id", () => {
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.stringMatching(/^(https:\/\/|git@)?[a-z%:@/.\\[\]]*$/));
  fc.assert(
    fc.property(text, (url) => /^[0-9a-f]{16}$/.test(identifyRemote(url).id)),
    { seed: 1, numRuns: 300 },
  );
});

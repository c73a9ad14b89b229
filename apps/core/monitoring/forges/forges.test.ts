import { expect, test } from "vitest";
import { forgeOf } from "./forges.ts";

test.each([
  ["github", "git@github.com:team/shop.git", undefined, "https://api.github.com/repos/team/shop/pulls/4"],
  ["github", "https://team.ghe.com/team/shop", undefined, "https://api.team.ghe.com/repos/team/shop/pulls/4"],
  ["github", "https://git.example.com/team/shop", undefined, "https://git.example.com/api/v3/repos/team/shop/pulls/4"],
  [
    "gitea",
    "http://example.com:3000/git/team/shop.git",
    undefined,
    "http://example.com:3000/git/api/v1/repos/team/shop/pulls/4",
  ],
  [
    "gitlab",
    "ssh://git@gitlab.com:22/a/b/shop.git",
    undefined,
    "https://gitlab.com/api/v4/projects/a%2Fb%2Fshop/merge_requests/4",
  ],
  [
    "gitlab",
    "https://example.com/lab/a/shop",
    "https://example.com/lab/api/v4",
    "https://example.com/lab/api/v4/projects/a%2Fshop/merge_requests/4",
  ],
])("%s at %s has its API where the forge puts it", (platform, url, apiBase, expected) => {
  expect(forgeOf({ platform, url, apiBase, branch: "main" }).one.url("4")).toBe(expected);
});

test("a folder has no API unless the config names one", () => {
  expect(() => forgeOf({ name: "shop", platform: "github", url: "/srv/shop" })).toThrow('Add "apiBase"');
});

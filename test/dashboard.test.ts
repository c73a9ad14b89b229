import { describe, expect, test } from "vitest";
import { tia } from "./support/cli.ts";
import { HOSTILE_NAME, startShopServer } from "./support/dashboard.ts";
import { startTestServer } from "./support/server.ts";

const signIn = (url, key, headers = {}) =>
  fetch(`${url}/sign-in`, { method: "POST", body: new URLSearchParams({ key }), redirect: "manual", headers });

/** Gives a page's markup, and its text as a person reads it. */
async function browse({ url }, key?: string) {
  const cookie = key ? (await signIn(url, key)).headers.getSetCookie()[0].split(";")[0] : "";
  const open = async (path: string) => {
    const response = await fetch(url + path, { headers: { cookie } });
    const markup = await response.text();
    const text = markup
      .replace(/<[^>]*>/g, " ")
      .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))
      .replace(/\s+/g, " ");
    return { status: response.status, headers: response.headers, markup, text };
  };
  return Object.assign(open, { cookie });
}

describe("with a change and recorded runs", async () => {
  const server = await startShopServer();
  const open = await browse(server, server.key);

  test("signed out, every page shows only how to connect and whom to ask", async () => {
    const stranger = await browse(server);
    const pages = await Promise.all(["/", "/change?name=shop", "/tests", "/selection"].map(stranger));
    expect(pages.map(({ status }) => status)).toEqual([200, 401, 401, 401]);
    expect(new Set(pages.map(({ markup }) => markup)).size).toBe(1);
    const [{ text, headers }] = pages;
    for (const part of [
      `tia setup --server ${server.url}`,
      "Claude Code",
      "[mcp_servers.tia]",
      "OpenCode",
      "Need a key?",
    ])
      expect(text).toContain(part);
    expect(text).not.toContain("shop");
    expect(headers.get("content-security-policy")).toMatch(/^default-src 'none'; style-src 'self'; script-src 'self';/);
  });

  test("only a valid key that may read signs in, from this site, and its cookie opens no tool", async () => {
    const refusals = [
      signIn(server.url, "wrong"),
      signIn(server.url, await server.newKey(["ci"])),
      signIn(server.url, server.key, { origin: "https://other.example" }),
    ];
    expect((await Promise.all(refusals)).map(({ status, headers }) => [status, headers.getSetCookie()])).toEqual([
      [401, []],
      [403, []],
      [403, []],
    ]);
    const [cookie] = (await signIn(server.url, server.key)).headers.getSetCookie();
    expect(cookie).toMatch(/; HttpOnly; SameSite=Lax$/);
    expect(cookie).not.toContain(server.key);
    const tool = await fetch(`${server.url}/api/tools/get_test_history`, {
      method: "POST",
      headers: { cookie: open.cookie },
    });
    const forged = await fetch(`${server.url}/tests`, { headers: { cookie: `${open.cookie}x` } });
    expect([tool.status, forged.status]).toEqual([401, 401]);
  });

  test("the cookie dies with its key", async () => {
    const mine = await browse(server, await server.newKey(["read"], "mine"));
    expect((await mine("/tests")).status).toBe(200);
    await tia(["keys", "revoke", "mine"], { env: server.service.env });
    expect((await mine("/tests")).status).toBe(401);
  });

  test("repositories have their watermark and current risk", async () => {
    const { text } = await open("/");
    expect(text).toMatch(
      /shop Orders · main base \w{7} , seen \w{7} \d{4}-\d\d-\d\d \d\d:\d\d UTC medium 43 2 files changed, 4 test files affected/,
    );
    expect(text).toContain("billing Orders · main none never Run /repo-check to start.");
  });

  test("a change has its risk, paths, untested code and command", async () => {
    const { text, markup } = await open("/change?name=shop&from=&to=");
    for (const part of [
      "Files 15 of 60 Modules 28 of 40 Low confidence 0 of 20",
      "src/tax.js:5 unused",
      "test/checkout.test.js flaky",
      "node --test test/sign-in.test.js",
    ]) {
      expect(text).toContain(part);
    }
    expect(
      [...markup.matchAll(/<g class="(\w+)".*?<title>(.*?)</g)].map(([, kind, label]) => `${kind} ${label}`),
    ).toEqual([
      "change signIn (src/auth/sign-in.js)",
      "test test/sign-in.test.js",
      "change tax (src/tax.js)",
      "test test/tax.test.js",
      "step total (src/total.js)",
      "test test/total.test.js",
      "step checkout (src/checkout.js)",
      "test test/checkout.test.js",
    ]);
    expect((await open("/change?name=shop&from=main")).text).toContain("Nothing differs from the base.");
  });

  test("tests have runs, coverage, flaky strips and the slowest, and names stay text", async () => {
    const { text, markup } = await open("/tests?repository=shop");
    expect(text).toContain("Line coverage 66.67%");
    expect(text).toContain(
      `Flaky tests Test Outcomes, oldest first Rate Last seen test/checkout.test.js::${HOSTILE_NAME}`,
    );
    expect(markup).toContain('aria-label="passed, failed, passed, passed"');
    expect(text).toMatch(/Slowest tests Test Usual time test\/sign-in.test.js 4\.\d s/);
    const hostile = await open(`/change?${new URLSearchParams({ name: HOSTILE_NAME, from: '"><script>' })}`);
    expect(hostile.text).toContain(`"${HOSTILE_NAME}" is not monitored.`);
    expect(markup + hostile.markup).not.toContain("<script>");
  });

  test("selection has its counts", async () => {
    expect((await open("/selection")).text).toContain("Failures caught 2 Failures missed 0");
  });
});

test("an empty page says what to do next", async () => {
  const server = await startTestServer();
  const open = await browse(server, server.key);
  expect((await open("/")).text).toContain("Nothing is monitored yet. Add a repository to monitors.conf.json");
  expect((await open("/tests")).text).toContain(`tia run --all --coverage --server ${server.url}`);
  expect((await open("/selection")).text).toContain(`tia run --all --server ${server.url}`);
});

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { expect, test } from "vitest";
import { HOSTILE_NAME, startShopServer } from "../support/dashboard.ts";
import { temporaryFolder } from "../support/repository.ts";
import { atEnd } from "../support/store.ts";

const server = await startShopServer(14);
const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
});
atEnd(() => browser.close());
const screenshots = process.env.TIA_TEST_SCREENSHOTS ?? temporaryFolder();

test.each([
  ["desktop", { viewport: { width: 1140, height: 760 }, colorScheme: "light" }],
  ["phone", { viewport: { width: 375, height: 700 }, colorScheme: "dark" }],
])("on a %s, a person signs in and walks every page by keyboard", async (device, options) => {
  const context = await browser.newContext({ ...options, permissions: ["clipboard-read", "clipboard-write"] });
  const page = await context.newPage();
  const faults = [];
  page.on("dialog", (dialog) => faults.push(`a script ran: ${dialog.message()}`) && dialog.dismiss());
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(server.url) || faults.push(`outside: ${request.url()}`));

  async function tabTo(locator) {
    for (let presses = 0; !(await locator.evaluate((element) => element === document.activeElement)); presses++) {
      expect(presses).toBeLessThan(30);
      await page.keyboard.press("Tab");
    }
  }
  const press = (role, name) =>
    tabTo(page.getByRole(role, { name, exact: true }).first()).then(() => page.keyboard.press("Enter"));
  async function see(name, title) {
    await page.getByRole("heading", { level: 1, name: title }).waitFor();
    await page.waitForLoadState();
    expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
    await page.screenshot({ path: join(screenshots, `${device}-${name}.png`), fullPage: true });
  }

  await page.goto(server.url);
  await see("welcome", "Which tests");
  await tabTo(page.getByLabel("API key"));
  await page.keyboard.type(`${server.key}\n`);
  await see("repositories", "Repositories");
  await press("link", "shop");
  await see("change", "The change in shop");
  await press("button", "Copy");
  await page.getByRole("button", { name: "Copied" }).waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/^node --test test\/sign-in.test.js /);
  await press("link", "Tests");
  await see("tests", "Tests of shop");
  expect(await page.getByRole("table", { name: "Flaky tests" }).innerText()).toContain(HOSTILE_NAME);
  await press("link", "Selection");
  await see("selection", "How selection has done");
  await press("button", "Sign out");
  await see("signed-out", "Which tests");
  expect([faults, await context.cookies()]).toEqual([[], []]);
});

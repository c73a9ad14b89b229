import { readFileSync } from "node:fs";
import cookies from "@fastify/cookie";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { activeKey, authenticate } from "../core/access/keys.ts";
import { signToken, verifyToken } from "../core/access/signing.ts";
import { installedFile } from "../core/installation.ts";
import { errorResult } from "../core/tools/result.ts";
import type { Call, Service } from "../core/tools/tool.ts";
import { type Page, renderPage } from "../dashboard/layout.ts";
import { changePage } from "../dashboard/pages/change.ts";
import { repositoriesPage } from "../dashboard/pages/repositories.ts";
import { selectionPage } from "../dashboard/pages/selection.ts";
import { testsPage } from "../dashboard/pages/tests.ts";
import { welcomePage } from "../dashboard/pages/welcome.ts";
import { nextStep } from "../dashboard/parts.ts";
import { addressOf, baseUrlOf } from "./callers.ts";
import { httpStatusOf } from "./refusal.ts";

const COOKIE = "tia_session";
const SESSION_SECONDS = 7 * 24 * 3600;
const POLICY =
  "default-src 'none'; style-src 'self'; script-src 'self'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
const ASSETS = { "dashboard.css": "text/css", "dashboard.js": "text/javascript" };

/** An empty field of a form is no value. */
const field = z.string().trim().min(1).optional().catch(undefined);
const fields = z.object({ key: field, name: field, from: field, to: field, repository: field }).catch({});

const PAGES: Record<string, (query: z.output<typeof fields>, url: string, call: Call) => Promise<Page>> = {
  "/": (_query, _url, call) => repositoriesPage(call),
  "/change": ({ name, from, to }, _url, call) => (name ? changePage({ name, from, to }, call) : repositoriesPage(call)),
  "/tests": ({ repository }, url, call) => testsPage(repository, url, call),
  "/selection": (_query, url, call) => selectionPage(url, call),
};

/** The cookie only names a key, so it dies with that key. It opens the pages, and no tool. */
async function signedInKey(service: Service, request: FastifyRequest) {
  const token = request.cookies[COOKIE];
  if (!token) return undefined;
  const store = await service.store();
  const id = await verifyToken(store, "session", token);
  return id === undefined ? undefined : activeKey(store, id);
}

export async function dashboardRoutes(app: FastifyInstance, service: Service): Promise<void> {
  await app.register(cookies);
  app.addContentTypeParser("application/x-www-form-urlencoded", { parseAs: "string" }, (_request, body, done) =>
    done(null, Object.fromEntries(new URLSearchParams(body.toString()))),
  );
  // An analysis outlives the page that started it, but not the server.
  const closing = new AbortController();
  app.addHook("onClose", async () => closing.abort());

  const send = (reply: FastifyReply, page: Page, keyName?: string) =>
    reply
      .type("text/html; charset=utf-8")
      .headers({ "Content-Security-Policy": POLICY, "Referrer-Policy": "same-origin" })
      .send(renderPage(page, keyName));
  const welcome = (request: FastifyRequest, reply: FastifyReply, problem?: string) =>
    send(reply, welcomePage(baseUrlOf(service, request), service.settings.server().contactInfo, problem));

  for (const [name, type] of Object.entries(ASSETS)) {
    const content = readFileSync(installedFile(`dist/assets/${name}`));
    app.get(`/${name}`, (_request, reply) => reply.type(type).header("Cache-Control", "max-age=600").send(content));
  }

  for (const [path, pageOf] of Object.entries(PAGES)) {
    app.get(path, async (request, reply) => {
      const key = await signedInKey(service, request);
      if (!key) return welcome(request, reply.code(path === "/" ? 200 : 401));
      const baseUrl = baseUrlOf(service, request);
      const caller = { kind: "remote", key, address: addressOf(request), baseUrl } as const;
      const call: Call = { ...service, caller, signal: closing.signal, progress() {}, unlimited: false };
      try {
        return send(reply, await pageOf(fields.parse(request.query), baseUrl, call), key.name);
      } catch (error) {
        const { code, message } = errorResult(error, service.log);
        return send(
          reply.code(httpStatusOf(code)),
          { title: "This page cannot be shown", body: nextStep(message) },
          key.name,
        );
      }
    });
  }

  app.post("/sign-in", async (request, reply) => {
    const store = await service.store();
    const key = await authenticate(store, fields.parse(request.body).key ?? "");
    if (!key) return welcome(request, reply.code(401), "That key is wrong, revoked or expired.");
    if (!key.scopes.includes("read")) return welcome(request, reply.code(403), "That key lacks the read scope.");
    const token = await signToken(store, "session", key.id, new Date(Date.now() + 1000 * SESSION_SECONDS));
    const secure = baseUrlOf(service, request).startsWith("https:");
    const options = { httpOnly: true, sameSite: "lax", secure, maxAge: SESSION_SECONDS, path: "/" } as const;
    return reply.setCookie(COOKIE, token, options).redirect("./", 303);
  });

  app.post("/sign-out", (_request, reply) => reply.clearCookie(COOKIE, { path: "/" }).redirect("./", 303));
}

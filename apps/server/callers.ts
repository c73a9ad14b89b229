import type { FastifyRequest } from "fastify";
import { isAllowedAddress, isListed } from "../core/access/allowlist.ts";
import type { Key, RemoteCaller } from "../core/access/caller.ts";
import { authenticate } from "../core/access/keys.ts";
import type { ServerConfig } from "../core/config/server-config.ts";
import { TiaError } from "../core/errors.ts";
import type { Service } from "../core/tools/tool.ts";

const PROXY_HEADERS = ["x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "forwarded", "x-real-ip", "via"];
/** What a client sends when its key's variable is unset: nothing, or the placeholder itself. */
const NO_KEY = /^(\$\{.*\}|\{env:.*\}|\$\w+|)$/;

const keys = new WeakMap<FastifyRequest, Promise<Key | undefined>>();

const headerOf = (request: FastifyRequest, name: string) => request.headers[name]?.toString().trim();

function secretOf(request: FastifyRequest): string | undefined {
  const bearer = /^Bearer\s+(.*)$/i.exec(headerOf(request, "authorization") ?? "")?.[1];
  return [bearer, headerOf(request, "x-api-key")].find((secret) => !NO_KEY.test(secret ?? ""));
}

/** The request's key, if it is valid. The rate limit and the route both ask, and the store is asked once. */
export function keyOf(service: Service, request: FastifyRequest): Promise<Key | undefined> {
  const secret = secretOf(request);
  if (!secret) return Promise.resolve(undefined);
  const key = keys.get(request) ?? service.store().then((store) => authenticate(store, secret));
  keys.set(request, key);
  return key;
}

/** An IPv4 address has one spelling, also on a socket that takes both kinds. */
export const addressOf = (request: FastifyRequest): string => (request.ip ?? "").replace(/^::ffff:(?=.*\.)/i, "");

export const baseUrlOf = ({ settings }: Service, request: FastifyRequest): string =>
  settings.server().publicUrl ?? new URL(`${request.protocol}://${request.host}`).origin;

/** Behind a proxy, the caller's address is known only if the proxy is trusted and names it. */
function isAddressKnown({ trustedProxies }: ServerConfig, request: FastifyRequest): boolean {
  if (!PROXY_HEADERS.some((name) => name in request.headers)) return true;
  return Boolean(headerOf(request, "x-forwarded-for")) && isListed(trustedProxies, request.socket.remoteAddress ?? "");
}

/** Who calls. A wrong key is refused, and so is no key, unless `keyless` lets an allowed address through. */
export async function admit(
  service: Service,
  request: FastifyRequest,
  { keyless = false } = {},
): Promise<RemoteCaller> {
  const key = await keyOf(service, request);
  const address = addressOf(request);
  if (!key) {
    if (secretOf(request)) {
      throw new TiaError("invalid_api_key", "The API key is wrong, revoked or expired. Remove it and get a new one.");
    }
    if (!keyless) {
      throw new TiaError("api_key_required", 'Send an API key as "Authorization: Bearer KEY". tia_init gives one.');
    }
    const config = service.settings.server();
    if (!isAddressKnown(config, request)) {
      const cause = "The request came through a proxy that is not in trustedProxies, or that sends no X-Forwarded-For";
      throw new TiaError("address_not_allowed", `${cause}, so it needs an API key. ${config.contactInfo}`);
    }
    if (!isAllowedAddress(config, address)) {
      const cause = `The address ${address} is not in allowedIps`;
      throw new TiaError("address_not_allowed", `${cause}, so it needs an API key. ${config.contactInfo}`);
    }
  }
  return {
    kind: "remote",
    key,
    address,
    baseUrl: baseUrlOf(service, request),
    clientName: headerOf(request, "user-agent"),
    agentType: headerOf(request, "x-agent-type"),
  };
}

import { z } from "zod";
import { codeOf, messageOf, TiaError } from "../core/errors.ts";

/** TIA's own refusal, or a JSON-RPC error. */
const refusal = z.looseObject({
  code: z.string().optional(),
  message: z.string().optional(),
  contactInfo: z.string().optional(),
  error: z.looseObject({ message: z.string() }).optional().catch(undefined),
});

/** What a proxy answers when the server behind it is down. */
const GATEWAY_ERRORS = [502, 503, 504];

export const serverDown = (server: string, cause: string) =>
  new TiaError(
    "server_unreachable",
    `The TIA server at ${server} does not answer (${cause}). Check the URL and that the server runs.`,
  );

export const keyMissing = (server: string) =>
  new TiaError(
    "api_key_required",
    `There is no API key for ${server}. Set TIA_API_KEY, or run "tia setup --server ${server}".`,
  );

/** `fetch` that follows no redirect, and turns each way of failing into an error that says what to do. */
export async function request(server: string, url: string | URL, init: RequestInit = {}): Promise<Response> {
  const response = await fetch(url, { ...init, redirect: "manual" }).catch((error: unknown) => {
    const cause = error instanceof Error && error.cause ? error.cause : error;
    throw serverDown(server, messageOf(cause) || (codeOf(cause) ?? "no connection"));
  });
  if (response.ok) return response;
  const { status } = response;
  const body = refusal.safeParse(await response.json().catch(() => undefined)).data;
  const message = body?.message ?? body?.error?.message;
  const contact = body?.contactInfo ? ` ${body.contactInfo}` : "";
  const hadKey = new Headers(init.headers).has("authorization");

  if (GATEWAY_ERRORS.includes(status)) throw serverDown(server, `HTTP ${status}`);
  if (status === 401 && hadKey) {
    throw new TiaError(
      "invalid_api_key",
      `${server} refuses the API key: it is wrong, expired or revoked. Correct TIA_API_KEY, or run "tia setup --server ${server}".${contact}`,
    );
  }
  if (status === 403 && !hadKey && body?.code === "address_not_allowed") {
    throw new TiaError(
      "api_key_required",
      `There is no API key for ${server}, and it issues none. Get one, and set TIA_API_KEY. The server says: ${message}`,
    );
  }
  if (body?.code && message) throw new TiaError(body.code, `${server}: ${message}`);
  const moved = response.headers.get("location")?.replace(/[?#].*/, "");
  throw new TiaError(
    "server_refused",
    `${server} answered HTTP ${status}${moved ? `, and points to ${moved}` : ""}${message ? ` (${message})` : ""}. Check that this is the URL of a TIA server.`,
  );
}

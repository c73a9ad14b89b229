import { createHash } from "node:crypto";
import type { Service } from "../access/context.ts";
import { type Monitor, type Monitors, monitorsReader } from "../config/monitors.ts";
import type { Settings } from "../config/settings.ts";
import { TiaError } from "../errors.ts";
import { type Identity, identifyFolder, identifyRemote } from "../git/identity.ts";
import type { RemoteAccess } from "../git/remote-access.ts";
import { remoteKey } from "../git/remote-url.ts";

const readers = new WeakMap<Settings, () => Monitors>();

/** `monitors.conf.json` as last edited, or its last good version. */
export function readMonitors({ settings, log }: Service): Monitors {
  const read = readers.get(settings) ?? monitorsReader(settings.configDir, (message) => log.warn(message));
  readers.set(settings, read);
  return read();
}

/** Names a watermark and a mirror. Pointing a name at another repository or branch starts both afresh. */
export const monitorKey = ({ name, url, branch }: Monitor): string =>
  createHash("sha256")
    .update([name, remoteKey(url), branch].join("\0"))
    .digest("hex")
    .slice(0, 16);

export const identifyMonitor = async ({ platform, url }: Monitor): Promise<Identity> =>
  platform === "local" ? identifyFolder(url) : identifyRemote(url);

export function tokenOf({ name, auth }: Monitor, { env }: Settings): string | undefined {
  if (!auth.tokenEnv) return undefined;
  const token = env[auth.tokenEnv]?.trim();
  // An HTTP client would quote a header with a stray character, token and all, in its error.
  if (token && /^[ -~]+$/.test(token)) return token;
  const fault = token ? "holds a line break or another stray character" : "is not set";
  throw new TiaError(
    "invalid_config",
    `${auth.tokenEnv} ${fault}. Set it to the token for ${name}, in the environment or in .env, and restart TIA.`,
  );
}

export function accessOf(monitor: Monitor, settings: Settings): RemoteAccess {
  const { url, auth, platform, silenceSeconds, fetchSeconds } = monitor;
  const password = auth.type === "token" ? tokenOf(monitor, settings) : undefined;
  const username = auth.username ?? (platform === "gitlab" ? "oauth2" : "x-access-token");
  const login = password === undefined ? undefined : { username, password };
  return { url, login, ssh: auth.type === "ssh" ? auth : undefined, silenceSeconds, fetchSeconds };
}

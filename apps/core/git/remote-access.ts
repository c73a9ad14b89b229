import { TiaError } from "../errors.ts";
import { isWebUrl } from "./remote-url.ts";

/** A remote, and how to get in. */
export interface RemoteAccess {
  url: string;
  login?: { username: string; password: string };
  /** Without it, git starts ssh as the user has set it up. */
  ssh?: { keyPath?: string };
  /** How long it may say nothing. */
  silenceSeconds: number;
  /** How long one fetch may take in all. */
  fetchSeconds: number;
}

const CREDENTIAL_HELPER = `!f() { printf 'username=%s\\npassword=%s\\n' "$GIT_TIA_USERNAME" "$GIT_TIA_PASSWORD"; }; f`;

/** Git settings as variables, after any that the process was given. */
function configVariables(settings: [string, string][]): Record<string, string> {
  const first = Number(process.env.GIT_CONFIG_COUNT) || 0;
  const pairs = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return { ...Object.fromEntries(pairs), GIT_CONFIG_COUNT: String(first + settings.length) };
}

/** Git gives the command to a shell, so the key's path goes in a variable. */
function sshVariables(keyPath: string | undefined, silenceSeconds: number): Record<string, string> {
  const options = ["BatchMode=yes", `ConnectTimeout=${silenceSeconds}`, `ServerAliveInterval=${silenceSeconds}`];
  const command = [process.env.GIT_SSH_COMMAND || "ssh", ...options].join(" -o ");
  if (!keyPath) return { GIT_SSH_COMMAND: command };
  return { GIT_SSH_COMMAND: `${command} -o IdentitiesOnly=yes -i "$GIT_TIA_SSH_KEY"`, GIT_TIA_SSH_KEY: keyPath };
}

/**
 * The environment in which git reaches the remote with no prompt. The token comes from a credential helper for that
 * one host, since git would send an extra header on to the target of a redirect. The empty helper before it keeps the
 * user's own helpers from storing the token.
 */
export function accessVariables({ url, login, ssh, silenceSeconds }: RemoteAccess): Record<string, string> {
  const seconds = Math.ceil(silenceSeconds);
  const helper = isWebUrl(url) && `credential.${new URL(url).origin}.helper`;
  return {
    GIT_TERMINAL_PROMPT: "0",
    GIT_ASKPASS: "",
    GCM_INTERACTIVE: "never",
    SSH_ASKPASS_REQUIRE: "never",
    GIT_HTTP_LOW_SPEED_LIMIT: "1",
    GIT_HTTP_LOW_SPEED_TIME: String(seconds),
    ...(login &&
      helper && {
        GIT_TIA_USERNAME: login.username,
        GIT_TIA_PASSWORD: login.password,
        ...configVariables([
          [helper, ""],
          [helper, CREDENTIAL_HELPER],
        ]),
      }),
    ...(ssh && sshVariables(ssh.keyPath, seconds)),
  };
}

const DENIED = /Authentication failed|could not read (Username|Password)|Permission denied \(|error: 40[13]|Host key/i;
const UNREACHABLE =
  /unable to (access|connect|look up)|Could not read from remote|repository '.*' (not found|does not exist)|RPC failed/i;

/** The error for git's output, if that lays the blame on the remote. */
export function remoteFault(access: RemoteAccess, output: string): TiaError | undefined {
  const said = (access.login ? output.replaceAll(access.login.password, "***") : output).slice(-600);
  if (DENIED.test(output)) {
    return new TiaError(
      "remote_denied",
      `${access.url} refused access. Check "auth" in monitors.conf.json, and that its token or key may read the repository. Git said: ${said}`,
    );
  }
  return UNREACHABLE.test(output) ? unreachable(access, `Git said: ${said}`) : undefined;
}

export const unreachable = ({ url }: RemoteAccess, detail: string): TiaError =>
  new TiaError("remote_unreachable", `Cannot fetch ${url}. Check the URL and the network, then try again. ${detail}`);

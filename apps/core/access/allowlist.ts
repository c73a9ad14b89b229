import { BlockList, isIP } from "node:net";
import type { ServerConfig } from "../config/server-config.ts";

const LOOPBACK = ["127.0.0.0/8", "::1"];

const familyOf = (address: string) => (isIP(address) === 6 ? "ipv6" : "ipv4");

/** `entries` are addresses and CIDR ranges. */
export function isListed(entries: string[], address: string): boolean {
  const list = new BlockList();
  for (const [network = "", prefix] of entries.map((entry) => entry.split("/"))) {
    if (prefix === undefined) list.addAddress(network, familyOf(network));
    else list.addSubnet(network, Number(prefix), familyOf(network));
  }
  return list.check(address, familyOf(address));
}

/** With `publicUrl` there is no default, or a proxy on the same host would let the world in as loopback. */
export const isAllowedAddress = ({ allowedIps, publicUrl }: ServerConfig, address: string): boolean =>
  isListed(allowedIps ?? (publicUrl ? [] : LOOPBACK), address);

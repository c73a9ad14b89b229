import { z } from "zod";

const withZone = z.iso.datetime({ offset: true });

/** An ISO 8601 date, or date and time. With no time zone it is UTC, wherever TIA runs. */
export function parseTime(text: string): Date | undefined {
  const [, day, minutes = "00:00", seconds = ":00", zone = "Z"] =
    /^([\d-]{10})(?:[T ](\d\d:\d\d)(:[\d.]+)? ?(Z|[+-]\d\d:?\d\d)?)?$/.exec(text.trim().toUpperCase()) ?? [];
  const full = `${day}T${minutes}${seconds}${zone.replace(/(\d\d)(\d\d)$/, "$1:$2")}`;
  return withZone.safeParse(full).success ? new Date(full) : undefined;
}

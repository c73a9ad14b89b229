import { text } from "node:stream/consumers";

/** A part of an upload. Its bytes must be read before the next section is asked for, or they are passed over. */
export interface Section {
  label: string;
  bytes: AsyncIterable<Uint8Array>;
}

const NUL = 0;
const NEWLINE = 10;

/** Splits a stream at each NUL, which a line with the section's label follows. What precedes the first has the label "". */
export async function* sectionsOf(stream: AsyncIterable<Uint8Array>): AsyncGenerator<Section> {
  const chunks = stream[Symbol.asyncIterator]();
  let held: Uint8Array = new Uint8Array();
  const hasMore = async () => {
    while (held.length === 0) {
      const next = await chunks.next();
      if (next.done) return false;
      held = next.value;
    }
    return true;
  };
  /** The bytes before the next `end`, which stays unread. */
  async function* upTo(end: number) {
    while ((await hasMore()) && held[0] !== end) {
      const found = held.indexOf(end);
      const piece = found < 0 ? held : held.subarray(0, found);
      held = held.subarray(piece.length);
      yield piece;
    }
  }

  while (await hasMore()) {
    let label = "";
    if (held[0] === NUL) {
      label = (await text(upTo(NEWLINE))).slice(1).trimEnd();
      held = held.subarray(1);
    }
    yield { label, bytes: upTo(NUL) };
    for await (const _ of upTo(NUL));
  }
}

import { messageOf } from "../errors.ts";
import { Malformed, type Report, type ReportParser } from "./report.ts";

/** One format with a record on each line. A plain `Error` that it throws is reported with the line. */
export interface LineReader {
  /** Gets each line that is not blank, trimmed. */
  line(text: string): void;
  end(): Report;
}

export function lineParser(reader: LineReader): ReportParser {
  let rest = "";
  let number = 0;
  const located = <T>(step: () => T): T => {
    try {
      return step();
    } catch (error) {
      throw new Malformed(messageOf(error), number);
    }
  };
  const read = (line: string) => {
    number++;
    const text = line.trim();
    if (text) reader.line(text);
  };
  return {
    write(text) {
      const lines = text.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? "";
      located(() => lines.forEach(read));
    },
    end: () =>
      located(() => {
        if (rest) read(rest);
        return reader.end();
      }),
  };
}

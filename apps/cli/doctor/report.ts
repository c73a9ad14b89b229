import { messageOf } from "../../core/errors.ts";
import type { Terminal } from "../terminal.ts";

/** Prints findings as they come. A problem's text says how to fix it. */
export class Report {
  problems = 0;

  constructor(private readonly terminal: Terminal) {}

  ok(subject: string, text: string): void {
    this.print("ok", subject, text);
  }

  note(subject: string, text: string): void {
    this.print("note", subject, text);
  }

  /** `work` returns what is in order, or throws what is not. One failure hides no other check. */
  async check(subject: string, work: () => Promise<string | undefined> | string | undefined): Promise<boolean> {
    try {
      const text = await work();
      if (text) this.ok(subject, text);
      return true;
    } catch (error) {
      this.problem(subject, messageOf(error));
      return false;
    }
  }

  problem(subject: string, text: string): void {
    this.problems++;
    this.print("problem", subject, text);
  }

  private print(level: string, subject: string, text: string): void {
    this.terminal.out(`${level.padEnd(8)}${subject}: ${text.replaceAll("\n", `\n${" ".repeat(8)}`)}\n`);
  }
}

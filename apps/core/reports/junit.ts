import { detached, MAX_MESSAGE_LENGTH, type ReportedCase, shortMessage } from "./report.ts";
import type { Attributes, XmlReader } from "./xml.ts";

/** Surefire's markup, which Gradle, nextest and others also write. */
const RETRIES = new Set(["flakyFailure", "flakyError", "rerunFailure", "rerunError"]);

/** Google Test, CTest and Bazel mark a test that did not run in an attribute alone. */
const NOT_RUN = new Set(["notrun", "disabled", "skipped"]);

/** Surefire writes 1,234.5, and some runners use their locale's decimal comma. */
function secondsIn(time = ""): number {
  const seconds = Number(time.includes(".") ? time.replaceAll(",", "") : time.replace(",", "."));
  return seconds > 0 && Number.isFinite(seconds) ? seconds : 0;
}

function failureMessage({ message = "", type = "" }: Attributes, body: string): string | undefined {
  const [summary, detail] = [message.trim(), body.trim()];
  const text = detail.includes(summary) ? detail : `${summary}\n${detail}`.trim();
  // XML 1.0 has no such character, so the parser leaves the start of a colour code as it is written.
  return shortMessage((text || type).replace(/&?#(x1B|27);?(?=\[)/gi, "\x1b"));
}

export function junitReader(): XmlReader {
  const cases: ReportedCase[] = [];
  const scopes: Pick<ReportedCase, "suites" | "file">[] = [];
  let current: ReportedCase | undefined;
  let failure: { attributes: Attributes; body: string } | undefined;

  function openSuite({ name, file, filepath }: Attributes) {
    const outer = scopes.at(-1);
    const suites = outer?.suites ?? [];
    scopes.push({ suites: name ? [...suites, detached(name)] : suites, file: file || filepath || outer?.file });
  }

  function openCase({ name = "", classname = "", file, time, status = "" }: Attributes) {
    const scope = scopes.at(-1);
    const path = file || scope?.file;
    current = {
      suites: scope?.suites ?? [],
      classname: classname === current?.classname ? current.classname : detached(classname),
      name: detached(name),
      file: path && detached(path),
      outcome: NOT_RUN.has(status) ? "skipped" : "passed",
      seconds: secondsIn(time),
      retries: 0,
    };
    cases.push(current);
  }

  function openDetail(testCase: ReportedCase, name: string, attributes: Attributes) {
    if (RETRIES.has(name)) testCase.retries++;
    else if (testCase.outcome === "failed") return;
    else if (name === "skipped") testCase.outcome = "skipped";
    else if (name === "failure" || name === "error") {
      testCase.outcome = "failed";
      const opened = { attributes, body: "" };
      failure = opened;
      return (text: string) => {
        if (opened.body.length < MAX_MESSAGE_LENGTH) opened.body += text;
      };
    }
  }

  return {
    open(name, attributes, parents) {
      if (name === "testsuite") openSuite(attributes);
      else if (name === "testcase") openCase(attributes);
      else if (current && parents.at(-1) === "testcase") return openDetail(current, name, attributes);
    },
    close(name) {
      if (name === "testsuite") scopes.pop();
      else if (name === "testcase" && current && failure) {
        current.message = failureMessage(failure.attributes, failure.body);
        failure = undefined;
      }
    },
    end: () => ({ format: "junit", cases }),
  };
}

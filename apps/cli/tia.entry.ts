#!/usr/bin/env node
import { codeOf } from "../core/errors.ts";
import { main } from "./main.ts";

// `tia affected | head` closes the pipe early, which is no failure.
process.stdout.on("error", (error) => {
  if (codeOf(error) !== "EPIPE") throw error;
});

main(process.argv.slice(2), {
  cwd: process.cwd(),
  env: process.env,
  out: (text) => void process.stdout.write(text),
  err: (text) => void process.stderr.write(text),
  interactive: process.stderr.isTTY === true,
  exitCode: 0,
}).then((exitCode) => {
  process.exitCode = exitCode;
});

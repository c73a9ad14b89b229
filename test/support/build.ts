import { execSync } from "node:child_process";

/** Worker threads, grammars and the `tia` command are loaded from `dist`. */
export default function build() {
  if (!process.env.TIA_TEST_SKIP_BUILD) execSync("npm run --silent build", { stdio: "inherit" });
}

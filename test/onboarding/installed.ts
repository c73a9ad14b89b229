/** The folder that a variable names. System tests never skip, so a missing one is an error. */
export function folderFrom(variable: "TIA_TEST_AGENTS" | "TIA_TEST_NODE22"): string {
  const folder = process.env[variable];
  if (folder) return folder;
  throw new Error(
    `Set ${variable}: TIA_TEST_AGENTS to the folder of .ci/install-agents, and TIA_TEST_NODE22 to Node 22's.`,
  );
}

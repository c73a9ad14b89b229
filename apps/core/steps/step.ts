/** One program to run, with no shell. Local calls run a plan of steps; remote calls return it as instructions. */
export interface Step {
  description: string;
  argv: string[];
  cwd?: string;
  env?: Record<string, string>;
}

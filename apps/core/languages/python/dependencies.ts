import { folderOf, nameOf } from "../../paths.ts";
import { hashText } from "../hash.ts";
import { declarationNode } from "../nodes.ts";
import { type Table, tableAt } from "./config.ts";
import type { Context } from "./context.ts";
import { type DependenciesBody, type LockedPackage, provided } from "./facts.ts";
import * as is from "./symbols.ts";

/** Packages whose modules do not follow from their names. */
const MODULES = new Map([
  ["attrs", "attr"],
  ["beautifulsoup4", "bs4"],
  ["djangorestframework", "rest_framework"],
  ["grpcio", "grpc"],
  ["opencv-python", "cv2"],
  ["pillow", "pil"],
  ["protobuf", "google"],
  ["pycryptodome", "crypto"],
  ["scikit-image", "skimage"],
  ["scikit-learn", "sklearn"],
  ["setuptools", "pkg_resources"],
]);

/** Packages that code often imports itself, and that well-known others are built on. */
const FOUNDATIONS: [users: RegExp, used: string[]][] = [
  [/^(pandas|scipy|scikit|matplotlib|seaborn|torch|tensorflow|jax|opencv|xarray|pyarrow|numba|statsmodels)/, ["numpy"]],
  [/^(scikit|seaborn|statsmodels|xarray)/, ["scipy", "pandas", "matplotlib"]],
  [/^(fastapi|sqlmodel|openai|anthropic|langchain)/, ["pydantic", "starlette", "httpx", "anyio"]],
  [/^(flask|typer|celery)/, ["werkzeug", "jinja2", "click", "itsdangerous", "markupsafe"]],
  [/^(alembic|sqlmodel)/, ["sqlalchemy"]],
  [/^(boto3|moto|requests|responses|stripe|docker|google-)/, ["botocore", "requests", "urllib3", "protobuf"]],
  [/./, ["typing-extensions"]],
];

/** These act on tests that do not import them. */
const RUNS_TESTS = /^(pytest(-.*)?|django)$/;

const normalised = (name: string) => name.toLowerCase().replace(/[-_.]+/g, "-");

function modulesOf(name: string): string[] {
  const bare = name.replace(/^(python-|py-?|django-)|-(binary|python|py)$/g, "");
  const guesses = [
    name,
    bare,
    name.replace(/-.*/, "").replace(/^(python|django|pytest|py)$/, name),
    MODULES.get(name) ?? name,
  ];
  return [...new Set(guesses.map((guess) => guess.replaceAll("-", "_")))];
}

/** Packages of one name, as for different platforms, make one. */
function merged(packages: LockedPackage[]): LockedPackage[] {
  const byName = new Map<string, LockedPackage>();
  for (const { name, hash, needs } of packages) {
    const other = byName.get(name);
    byName.set(
      name,
      other
        ? { name, hash: hashText(`${other.hash} ${hash}`), needs: [...other.needs, ...needs] }
        : { name, hash, needs },
    );
  }
  return [...byName.values()];
}

export const unparsedDependencies = (text: string): DependenciesBody => ({
  packages: [],
  hasGraph: false,
  direct: [],
  restHash: hashText(text),
});

/** Reads pip's format. pip-compile's `# via` comments tell what needs what. */
export function readRequirements(text: string): DependenciesBody {
  const packages: LockedPackage[] = [];
  const [rest, direct, via]: [string[], string[], [string, string][]] = [[], [], []];
  let inVia = false;
  for (const line of text.replaceAll("\\\n", " ").split("\n")) {
    const [, code = "", comment = ""] = line.match(/^(.*?)(?:(?:^|\s)#(.*))?$/s) ?? [];
    const requirement = code.split(/\s--hash/)[0]?.replace(/\s+/g, "") ?? "";
    const name = requirement.match(/^([A-Za-z0-9][\w.-]*)($|[[<>=!~;@(])/)?.[1];
    if (name) packages.push({ name: normalised(name), hash: hashText(requirement), needs: [] });
    else if (requirement) rest.push(requirement);
    inVia = /^ via\b/.test(comment) || (inVia && !requirement && comment.startsWith("   "));
    const needed = packages.at(-1)?.name;
    for (const user of inVia && needed ? comment.replace(/^ via/, "").split(",") : []) {
      if (/^\s*-r|\(/.test(user)) direct.push(needed ?? "");
      else if (user.trim()) via.push([normalised(user.trim()), needed ?? ""]);
    }
  }
  const all = merged(packages);
  const byName = new Map(all.map((locked) => [locked.name, locked]));
  for (const [user, needed] of via) byName.get(user)?.needs.push(needed);
  return { packages: all, hasGraph: via.length + direct.length > 0, direct, restHash: hashText(rest.join("\n")) };
}

/** The names in a list or table of dependencies, in any of the lockfiles' spellings. */
function namesIn(value: unknown): string[] {
  if (!Array.isArray(value)) return Object.keys(tableAt(value)).map(normalised);
  return value.map((item) => normalised(String(tableAt(item).name ?? item).replace(/[^\w.-].*/s, "")));
}

/** Reads the lockfile of uv, Poetry or PDM. */
export function readLock(document: Table): DependenciesBody {
  const [packages, direct]: [LockedPackage[], string[]] = [[], []];
  for (const locked of Array.isArray(document.package) ? document.package.map((item) => tableAt(item)) : []) {
    const groups = ["optional-dependencies", "dev-dependencies"].flatMap((key) => Object.values(tableAt(locked, key)));
    const needs = [locked.dependencies, ...groups].flatMap(namesIn);
    const source = tableAt(locked, "source");
    if ("editable" in source || "virtual" in source) direct.push(...needs);
    else
      packages.push({
        name: normalised(String(locked.name)),
        hash: hashText(JSON.stringify([locked.version, source])),
        needs,
      });
  }
  const python = document["requires-python"] ?? tableAt(document, "metadata")["python-versions"];
  return { packages: merged(packages), hasGraph: true, direct, restHash: hashText(String(python)) };
}

export function readPipfileLock(document: Table): DependenciesBody {
  const packages = Object.keys(document).flatMap((group) =>
    Object.entries(group === "_meta" ? {} : tableAt(document, group)).map(([name, locked]) => {
      const { hashes: _, ...pinned } = tableAt(locked);
      return { name: normalised(name), hash: hashText(JSON.stringify(pinned)), needs: [] };
    }),
  );
  return {
    packages: merged(packages),
    hasGraph: false,
    direct: [],
    restHash: hashText(JSON.stringify(tableAt(document, "_meta", "requires"))),
  };
}

export function linkDependencies({ edge, file, path, project, settings }: Context, body: DependenciesBody): void {
  const own = folderOf(path);
  const folder = nameOf(own) === "requirements" ? folderOf(own) : own;
  const isForDocs = /(^|\/)docs?$/.test(folder);
  const root = isForDocs
    ? folder
    : (settings.manifestFolder(folder) ??
      (project.filesUnder(folder).some((found) => found.endsWith(".py")) ? folder : ""));
  const here = is.codeIn(root);
  const rest = file.declare({
    name: "",
    kind: "config",
    hash: body.restHash,
    widens: "it sets how packages are installed",
  });
  edge(here, rest);
  const listed = new Set(body.packages.map(({ name }) => name));
  const needed = new Set(body.packages.flatMap(({ needs }) => needs));

  for (const { name, hash, needs } of body.packages) {
    const modules = modulesOf(name).filter((module) => project.providers(provided.imports(module)).length > 0);
    const isUnseen = modules.length === 0 && (!needed.has(name) || body.direct.includes(name));
    const widens = isUnseen ? `no code imports ${name}, so any test may depend on it` : undefined;
    const node = file.declare({ name, kind: "config", hash, widens });
    if (isUnseen || RUNS_TESTS.test(name)) edge(here, node);
    for (const module of modules) edge(is.imported(module), node, here);
    for (const other of needs) edge(node, declarationNode(path, other));
    if (body.hasGraph) continue;
    // The file does not tell what needs what, so names and common knowledge must.
    const foundations = FOUNDATIONS.flatMap(([users, used]) => (users.test(name) ? used : []));
    for (const other of [...foundations, ...name.split("-")])
      if (listed.has(other)) edge(node, declarationNode(path, other));
  }
}

import type { Node } from "../nodes.ts";
import { isBuiltin, STANDARD_MODULES } from "./library.ts";
import * as is from "./symbols.ts";

// What code from outside the repository may do for a test that reaches it.

const EFFECTS_OF_NAMES: [name: RegExp, effect: Node][] = [
  [/^(subprocess|runpy|pexpect|sh|plumbum)\b|^os\.(system|popen|exec|spawn|posix_spawn)|create_subprocess/, is.SPAWNS],
  [/^sys\.executable/, is.SPAWNS],
  [/^(importlib[._]metadata|pkg_resources|stevedore|pluggy)\b/, is.READS_METADATA],
  [/^(sys\.modules|runpy|importlib\.util|pkgutil\.resolve_name|pydoc\.locate|logging\.config)/, is.IMPORTS_BY_NAME],
  [/^(copy|_?pickle|copyreg|shelve|multiprocessing|concurrent|dataclasses\.as|numpy\.(save|load))/, is.COPIES],
  [/^IPython\..*(Shell|[fF]ormat|start_ipython|testing)|^(nbclient|nbconvert|ipykernel|marimo)/, is.NOTEBOOK],
  [/\.(get_type_hints|get_annotations|validate_call|validate_arguments)$/, is.READS_SIGNATURES],
  [/\.(get_type_hints|get_annotations)$/, is.READS_FIELDS],
  [/^(?!unittest|django\.test\.(\w+\.)?Simple).*TestCase$|^pytest\.mark\.django_db/, is.DATABASE],
  [/^(django|rest_framework|ninja|channels)\..*(Client|LiveServerTestCase|Communicator)$|^django_webtest/, is.CLIENT],
  [/^django\..*(_[aw]sgi_application|\.resolve)$/, is.CLIENT],
];

/** Other libraries may copy or pickle what they are given. */
const NEVER_COPIES = /^(_?pytest|typing_extensions|numpy)$/;

/** What using a qualified name reaches. */
export function effectsOfName(name: string): Node[] {
  const [top = "", , ...attributes] = name.split(".");
  if (isBuiltin(top)) return [];
  const effects = EFFECTS_OF_NAMES.filter(([pattern]) => pattern.test(name)).map(([, effect]) => effect);
  const isStandard = STANDARD_MODULES.has(top);
  if (!isStandard && !NEVER_COPIES.test(top)) effects.push(is.COPIES);
  // `sys.stdout` or `flask.current_app` may be one of the project's own objects.
  return isStandard && top !== "sys" ? effects : [...effects, ...attributes.map(is.mention)];
}

/** Whether outside code may call methods of its own choosing on what it is given. */
export function mayCallMethods(name: string): boolean {
  const [top = ""] = name.split(".");
  if (STANDARD_MODULES.has(top)) return /^(xml\w*|sqlite3|asyncio|logging|multiprocessing)$/.test(top);
  return !isBuiltin(top) && !/^(_?pytest|typing_extensions|numpy|mock)$/.test(top);
}

const EFFECTS_OF_IMPORTS: [libraries: RegExp, effects: Node[]][] = [
  [/^django$/, [is.DJANGO]],
  // These get attributes and modules by the names in templates, schemas and settings.
  [
    /^(django|rest_framework|flask\w*|jinja2|mako|marshmallow|graphene|factory|glom|sqlalchemy|hydra|fire|celery)$/,
    [is.DYNAMIC, is.FOLLOWS_PATHS, is.IMPORTS_BY_NAME],
  ],
  // These build objects from annotations.
  [/^(fastapi|typer|litestar|ninja|injector|dishka|strawberry|hypothesis)$/, [is.READS_SIGNATURES, is.READS_FIELDS]],
  [/^(pydantic\w*|sqlmodel|sqlalchemy|cattrs?|dacite|msgspec|mashumaro|\w*dataclass\w*)$/, [is.READS_FIELDS]],
];

/** What importing a top-level package reaches. */
export function effectsOfImport(top: string): Node[] {
  if (STANDARD_MODULES.has(top)) return [];
  const effects = EFFECTS_OF_IMPORTS.flatMap(([libraries, nodes]) => (libraries.test(top) ? nodes : []));
  return [is.imported(top.toLowerCase()), ...effects];
}

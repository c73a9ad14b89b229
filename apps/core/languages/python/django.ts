import { folderOf } from "../../paths.ts";
import { declarationNode, type Node } from "../nodes.ts";
import { isModel } from "./classes.ts";
import { type Context, nodeOf } from "./context.ts";
import { type Definition, ownName, provided } from "./facts.ts";
import { moduleName } from "./modules.ts";
import type { References } from "./references.ts";
import * as is from "./symbols.ts";

// Django finds most of a project by the names of its files.

const LOADED_AT_SET_UP = /(^|\/)(models|admin|urls)(\/__init__)?\.py$/;
const ROUTES = /^(urlpatterns|handler\d{3})$/;
const SETTINGS_FILE = /settings(\/\w+|\w*)\.py$/;
const SETTINGS_FOR_REQUESTS = /^(MIDDLEWARE|[AW]SGI_APPLICATION|STATIC(FILES_DIRS|_ROOT))$/;

/** Attributes and fixtures by which test code sends requests or uses the database, without importing a name. */
const CLIENT_NAMES = ["client", "async_client", "admin_client", "live_server", "live_server_url", "django_app"];
const DATABASE_NAMES = ["db", "transactional_db", "admin_client", "admin_user", "django_user_model", "live_server"];

const SIGNS: [Node[], Node][] = [
  [CLIENT_NAMES.map(is.fixture), is.CLIENT],
  [DATABASE_NAMES.map(is.fixture), is.DATABASE],
  [["get_models", "loaddata", "dumpdata", "makemigrations"].map(is.mention), is.ANY_MODEL],
  [[is.CLIENT], is.RENDERS],
];

/** Makes Django read a module's settings. */
export function linkSettings({ edge, names }: Context, references: References, module: string, when: Node): void {
  edge(is.DJANGO, is.loadOf(module), when);
  for (const name of names.namesOf(module).filter((candidate) => /^[A-Z][A-Z\d_]*$/.test(candidate))) {
    const reader = SETTINGS_FOR_REQUESTS.test(name) ? is.CLIENT : name === "TEMPLATES" ? is.RENDERS : is.DJANGO;
    for (const target of names.attribute(module, name))
      for (const node of references.nodesOf(target)) edge(reader, node, when);
  }
}

function linkModel(
  { edge, path, names }: Context,
  references: References,
  { name, relations = [] }: Definition,
  when: Node,
): void {
  const node = declarationNode(path, name);
  edge(node, is.model(ownName(name)));
  edge(is.model(ownName(name)), node, when);
  edge(is.ANY_MODEL, node, when);
  // Each end of a relation reaches the other, through accessors and cascades.
  for (const relation of relations) {
    const label = relation.startsWith('"') ? ownName(relation.slice(1)) : undefined;
    const targets = label ? [] : references.resolve(relation);
    const isInProject = label
      ? !/^"(auth|contenttypes|sites)\./.test(relation)
      : targets.length > 0 && targets.every(({ kind }) => kind === "class");
    if (!isInProject) edge(is.DATABASE, node, when);
    if (label) {
      edge(node, is.model(label));
      edge(is.model(label), node, when);
    }
    for (const target of targets) if (target.kind === "class") edge(nodeOf(target), node);
  }
  // A concrete base shares its rows with the model, and an abstract one may hold its relations.
  for (const { file, outline } of names.ancestry(path, name).classes.slice(1)) {
    if (outline.hasRelations) edge(declarationNode(file, outline.name), node, is.DATABASE);
  }
}

export function linkDjango(context: Context, references: References, definitions: Definition[]): void {
  const { edge, path, project, settings, names } = context;
  if (project.providers(provided.imports("django")).length === 0) return;
  const root = settings.djangoRoot(folderOf(path));
  const when = is.codeIn(root ?? settings.rootOf(folderOf(path)));
  const load = is.loadOf(path);

  if (path.endsWith("manage.py")) {
    const strings = definitions.flatMap(({ uses }) => uses.strings ?? []);
    for (const target of strings.flatMap((text) => (text.includes(".") ? references.targetsNamed(text) : []))) {
      if (target.kind === "module" && !SETTINGS_FILE.test(target.module))
        linkSettings(context, references, target.module, when);
    }
  }
  const isSettings =
    SETTINGS_FILE.test(path) && !definitions.some(({ kind, name }) => kind !== "value" && /^test/i.test(name));
  if (isSettings && names.namesOf(path).some((name) => /^(INSTALLED_APPS|SECRET_KEY|DATABASES)$/.test(name)))
    linkSettings(context, references, path, when);
  if (LOADED_AT_SET_UP.test(path)) edge(is.DJANGO, load, when);
  if (/(^|\/)apps\.py$/.test(path)) edge(is.DJANGO, is.everything(path), when);
  if (/(^|\/)migrations\/\w+\.py$/.test(path)) edge(is.DATABASE, is.everything(path), when);
  if (/(^|\/)management\/commands\/\w+\.py$/.test(path)) edge(is.mention(moduleName(path)), is.everything(path), when);
  if (/(^|\/)templatetags\/\w+\.py$/.test(path)) edge(is.RENDERS, load, when);

  for (const definition of definitions) {
    const { kind, name, uses } = definition;
    for (const used of /test/i.test(path) ? [...(uses.own ?? []), ...(uses.mentions ?? [])] : []) {
      if (CLIENT_NAMES.includes(used)) edge(declarationNode(path, name), is.CLIENT);
      if (DATABASE_NAMES.includes(used)) edge(declarationNode(path, name), is.DATABASE);
    }
    if (kind === "value" && ROUTES.test(name)) {
      edge(is.DJANGO, load, when);
      edge(is.CLIENT, is.contents(declarationNode(path, name)), load);
    }
    if (kind === "class" && isModel(names.ancestry(path, name))) linkModel(context, references, definition, when);
  }
}

/** The edges that hold for every Django project. One file adds them. */
export function linkDjangoSigns({ edge, path, project }: Context): void {
  if (project.providers(provided.imports("django"))[0] !== path) return;
  for (const [signs, effect] of SIGNS) for (const sign of signs) edge(sign, effect, is.DJANGO);
}

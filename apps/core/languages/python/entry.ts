import { nameOf } from "../../paths.ts";
import type { LanguageEntry } from "../language.ts";

import { MANIFESTS } from "./manifests.ts";

const DIALECTS = new Map([
  ["pyproject.toml", "toml"],
  ["pytest.toml", "toml"],
  [".pytest.toml", "toml"],
  ["pytest.ini", "ini"],
  [".pytest.ini", "ini"],
  ["tox.ini", "ini"],
  ["setup.cfg", "ini"],
  ["uv.lock", "lock"],
  ["poetry.lock", "lock"],
  ["pdm.lock", "lock"],
  ["Pipfile.lock", "Pipfile.lock"],
]);
const REQUIREMENTS = /(^|\/)(([^/]*[-_.])?(requirements|constraints)([-_.][^/]*)?|requirements\/[^/]+)\.(txt|in)$/;
const TEMPLATE = /(^|\/)(templates|jinja2)\/.+\.(html?|txt|xml|jinja2?|j2)$/;

const JVM_RESOURCE = /(^|\/)src\/\w+\/resources\//;

export const python: LanguageEntry = {
  name: "python",
  dialectOf(path) {
    if (path.endsWith(".py")) return "python";
    if (TEMPLATE.test(path) && !JVM_RESOURCE.test(path)) return "template";
    return /\.(txt|in)$/.test(path) && REQUIREMENTS.test(path) ? "requirements" : DIALECTS.get(nameOf(path));
  },
  sourceDialects: ["python"],
  manifests: MANIFESTS,
  load: async () => (await import("./python.ts")).python,
};

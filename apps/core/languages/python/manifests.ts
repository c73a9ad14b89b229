/** The files that make their folder the root of a Python project. */
export const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg", "manage.py", "Pipfile"];

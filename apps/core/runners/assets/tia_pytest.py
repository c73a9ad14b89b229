"""Runs pytest as `python -m pytest` does, with reports. It is also the plug-in that shuffles tests."""
import hashlib
import importlib.util
import os
import sys


def pytest_collection_modifyitems(items):
    seed = os.environ["RECORD_SEED"]

    def place(item):
        # Modules and classes stay together, so that their fixtures are set up once.
        return [hashlib.sha256(f"{seed} {node.nodeid}".encode()).digest() for node in item.listchain()]

    items.sort(key=place)


if __name__ == "__main__":
    from tia_coverage import measured

    sys.path.insert(0, os.getcwd())
    options = ["--junitxml", os.environ.pop("RECORD_JUNIT")]
    report = os.environ.pop("RECORD_COVERAGE", None)
    if "RECORD_SEED" in os.environ:
        options += ["-p", "tia_pytest"]
    # The project's options may start pytest-cov, which also follows xdist's workers.
    if importlib.util.find_spec("pytest_cov") and "PYTEST_DISABLE_PLUGIN_AUTOLOAD" not in os.environ:
        options += ["--cov=.", f"--cov-report=xml:{report}", "--cov-fail-under=0"] if report else ["--no-cov"]
        report = None
    with measured(report):
        import pytest

        sys.exit(pytest.main(options + sys.argv[1:]))

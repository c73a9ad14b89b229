"""Runs `manage.py test` with the project's own test runner, and writes JUnit XML."""
import hashlib
import os
import re
import runpy
import sys
import time
import unittest
from xml.etree import ElementTree

from tia_coverage import measured

REPORT = os.environ.pop("RECORD_JUNIT", None)
SEED = os.environ.get("RECORD_SEED")
run_suite = unittest.TextTestRunner.run


def flatten(suite):
    for test in suite:
        yield from flatten(test) if isinstance(test, unittest.TestSuite) else [test]


def shuffled(suite):
    from django.test import TestCase, TransactionTestCase

    def place(test):
        # Django runs the tests that empty the database after those that roll it back.
        stage = 0 if isinstance(test, TestCase) else 1 if isinstance(test, TransactionTestCase) else 2
        return stage, [hashlib.sha256(f"{SEED} {name}".encode()).digest() for name in (type(test), test.id())]

    return unittest.TestSuite(sorted(flatten(suite), key=place))


def run_and_report(runner, suite):
    unittest.TextTestRunner.run = run_suite
    seconds = {}

    class Result(runner.resultclass):
        def startTest(self, test):
            seconds[test.id()] = -time.perf_counter()
            super().startTest(test)

        def stopTest(self, test):
            super().stopTest(test)
            seconds[test.id()] = seconds.get(test.id(), -time.perf_counter()) + time.perf_counter()

    runner.resultclass = Result
    result = run_suite(runner, shuffled(suite) if SEED else suite)
    skips = result.skipped + result.expectedFailures
    failures = result.errors + result.failures + [(test, "It passed unexpectedly.") for test in result.unexpectedSuccesses]
    outcomes = {}
    for tag, entries in (("skipped", skips), ("failure", failures)):
        outcomes.update({getattr(test, "test_case", test).id(): (tag, text) for test, text in entries})
    root = ElementTree.Element("testsuite")
    for name in {**seconds, **outcomes}:
        # A fixture that fails is named like "setUpClass (shop.tests.CartTest)".
        owner, _, method = re.sub(r"^(\w+) \((.*)\)$", r"\2.\1", name).rpartition(".")
        case = ElementTree.SubElement(root, "testcase", classname=owner, name=method, time=str(seconds.get(name, 0)))
        if name in outcomes:
            tag, text = outcomes[name]
            ElementTree.SubElement(case, tag).text = re.sub("[\0-\b\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "", text)
    ElementTree.ElementTree(root).write(REPORT, encoding="utf-8")
    return result


if __name__ == "__main__":
    unittest.TextTestRunner.run = run_and_report
    sys.argv.pop(0)
    sys.path[0] = os.getcwd()
    with measured(os.environ.pop("RECORD_COVERAGE", None)):
        runpy.run_path(os.path.abspath(sys.argv[0]), run_name="__main__")

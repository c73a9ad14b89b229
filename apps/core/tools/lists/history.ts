import { analyzeCoverage } from "../analyze-coverage.ts";
import { detectFlakyTests } from "../detect-flaky-tests.ts";
import { getTestHistory } from "../get-test-history.ts";
import { recordTestRun } from "../record-test-run.ts";

export const historyTools = [analyzeCoverage, recordTestRun, getTestHistory, detectFlakyTests];

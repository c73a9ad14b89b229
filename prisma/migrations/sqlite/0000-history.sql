-- CreateTable
CREATE TABLE "test_runs" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "repository_id" TEXT NOT NULL,
    "commit_sha" TEXT NOT NULL,
    "branch" TEXT,
    "dirty" BOOLEAN NOT NULL,
    "full" BOOLEAN NOT NULL,
    "run_key" TEXT,
    "started_at" DATETIME NOT NULL,
    "duration_seconds" REAL NOT NULL DEFAULT 0,
    "passed_count" INTEGER NOT NULL DEFAULT 0,
    "failed_count" INTEGER NOT NULL DEFAULT 0,
    "skipped_count" INTEGER NOT NULL DEFAULT 0,
    "covered_lines" INTEGER,
    "total_lines" INTEGER
);

-- CreateTable
CREATE TABLE "recordings" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "run_id" INTEGER,
    "created_at" DATETIME NOT NULL,
    "job_name" TEXT,
    "job_id" TEXT,
    CONSTRAINT "recordings_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "test_runs" ("id") ON DELETE SET NULL ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "recorded_reports" (
    "digest" TEXT NOT NULL PRIMARY KEY,
    "recording_id" INTEGER NOT NULL,
    CONSTRAINT "recorded_reports_recording_id_fkey" FOREIGN KEY ("recording_id") REFERENCES "recordings" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "test_cases" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "repository_id" TEXT NOT NULL,
    "node_id" TEXT NOT NULL,
    "test_name" TEXT NOT NULL,
    "file_path" TEXT,
    "file_found" BOOLEAN NOT NULL
);

-- CreateTable
CREATE TABLE "test_results" (
    "recording_id" INTEGER NOT NULL,
    "outcome" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "case_id" INTEGER NOT NULL,
    "duration_seconds" REAL NOT NULL,
    "retries" INTEGER NOT NULL,
    "error_message" TEXT,

    PRIMARY KEY ("recording_id", "outcome", "position"),
    CONSTRAINT "test_results_recording_id_fkey" FOREIGN KEY ("recording_id") REFERENCES "recordings" ("id") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "test_results_case_id_fkey" FOREIGN KEY ("case_id") REFERENCES "test_cases" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "file_changes" (
    "run_id" INTEGER NOT NULL,
    "path" TEXT NOT NULL,
    "lines_added" INTEGER NOT NULL,
    "lines_deleted" INTEGER NOT NULL,
    "tests_failed" BOOLEAN NOT NULL,

    PRIMARY KEY ("run_id", "path"),
    CONSTRAINT "file_changes_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "test_runs" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "file_coverage" (
    "recording_id" INTEGER NOT NULL,
    "path" TEXT NOT NULL,
    "found" BOOLEAN NOT NULL,
    "covered" TEXT NOT NULL,
    "uncovered" TEXT NOT NULL,

    PRIMARY KEY ("recording_id", "path"),
    CONSTRAINT "file_coverage_recording_id_fkey" FOREIGN KEY ("recording_id") REFERENCES "recordings" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "selection_checks" (
    "recording_id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "base_sha" TEXT NOT NULL,
    "failures_caught" INTEGER NOT NULL,
    "failures_missed" INTEGER NOT NULL,
    "missed_tests" TEXT NOT NULL,
    "seconds_saved" REAL NOT NULL,
    "seconds_total" REAL NOT NULL,
    CONSTRAINT "selection_checks_recording_id_fkey" FOREIGN KEY ("recording_id") REFERENCES "recordings" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "flaky_reports" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "repository_id" TEXT NOT NULL,
    "commit_sha" TEXT NOT NULL,
    "created_at" DATETIME NOT NULL,
    "runs_requested" INTEGER NOT NULL,
    "runs_completed" INTEGER NOT NULL,
    "flaky_count" INTEGER NOT NULL,
    "upload" TEXT,
    "report" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "flaky_sightings" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "repository_id" TEXT NOT NULL,
    "case_id" INTEGER NOT NULL,
    "evidence" TEXT NOT NULL,
    "seen_at" DATETIME NOT NULL,
    "run_id" INTEGER,
    "report_id" INTEGER,
    "outcomes" TEXT,
    CONSTRAINT "flaky_sightings_case_id_fkey" FOREIGN KEY ("case_id") REFERENCES "test_cases" ("id") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "flaky_sightings_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "test_runs" ("id") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "flaky_sightings_report_id_fkey" FOREIGN KEY ("report_id") REFERENCES "flaky_reports" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "traces" (
    "repository_id" TEXT NOT NULL PRIMARY KEY,
    "version" TEXT NOT NULL,
    "data" BLOB NOT NULL
);

-- CreateIndex
CREATE INDEX "test_runs_repository_id_id_idx" ON "test_runs"("repository_id", "id");

-- CreateIndex
CREATE UNIQUE INDEX "test_runs_repository_id_commit_sha_run_key_key" ON "test_runs"("repository_id", "commit_sha", "run_key");

-- CreateIndex
CREATE INDEX "recordings_run_id_idx" ON "recordings"("run_id");

-- CreateIndex
CREATE INDEX "recorded_reports_recording_id_idx" ON "recorded_reports"("recording_id");

-- CreateIndex
CREATE INDEX "test_cases_repository_id_test_name_idx" ON "test_cases"("repository_id", "test_name");

-- CreateIndex
CREATE UNIQUE INDEX "test_cases_repository_id_node_id_key" ON "test_cases"("repository_id", "node_id");

-- CreateIndex
CREATE INDEX "test_results_case_id_recording_id_outcome_idx" ON "test_results"("case_id", "recording_id", "outcome");

-- CreateIndex
CREATE INDEX "file_changes_path_idx" ON "file_changes"("path");

-- CreateIndex
CREATE UNIQUE INDEX "flaky_reports_upload_key" ON "flaky_reports"("upload");

-- CreateIndex
CREATE INDEX "flaky_reports_repository_id_id_idx" ON "flaky_reports"("repository_id", "id");

-- CreateIndex
CREATE INDEX "flaky_sightings_repository_id_case_id_seen_at_idx" ON "flaky_sightings"("repository_id", "case_id", "seen_at");

-- CreateIndex
CREATE INDEX "flaky_sightings_run_id_idx" ON "flaky_sightings"("run_id");

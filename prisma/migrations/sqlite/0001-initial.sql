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

-- CreateTable
CREATE TABLE "repositories" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL,
    "remote_url" TEXT
);

-- CreateTable
CREATE TABLE "watermarks" (
    "monitor" TEXT NOT NULL PRIMARY KEY,
    "base" TEXT NOT NULL,
    "seen" TEXT NOT NULL,
    "version" INTEGER NOT NULL
);

-- CreateTable
CREATE TABLE "seen_commits" (
    "monitor" TEXT NOT NULL,
    "sha" TEXT NOT NULL,
    "check_id" TEXT NOT NULL,
    "position" INTEGER NOT NULL,

    PRIMARY KEY ("monitor", "sha")
);

-- CreateTable
CREATE TABLE "watermark_snapshots" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "monitor" TEXT NOT NULL,
    "base" TEXT NOT NULL,
    "seen" TEXT NOT NULL,
    "label" TEXT,
    "actor" TEXT NOT NULL,
    "saved_at" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "monitor_events" (
    "monitor" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "at" DATETIME NOT NULL,
    "outcome" TEXT NOT NULL,
    "message" TEXT NOT NULL,

    PRIMARY KEY ("monitor", "kind")
);

-- CreateTable
CREATE TABLE "mined_commits" (
    "repository_id" TEXT NOT NULL,
    "sha" TEXT NOT NULL,
    "facts" TEXT NOT NULL,
    "reach" TEXT,

    PRIMARY KEY ("repository_id", "sha")
);

-- CreateTable
CREATE TABLE "risk_models" (
    "repository_id" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "trained_at" DATETIME NOT NULL,
    "real_sample_count" INTEGER NOT NULL,
    "caveat" TEXT,
    "features" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "metrics" TEXT NOT NULL,

    PRIMARY KEY ("repository_id", "version")
);

-- CreateTable
CREATE TABLE "risk_predictions" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "repository_id" TEXT NOT NULL,
    "commit_sha" TEXT NOT NULL,
    "dirty" BOOLEAN NOT NULL,
    "base_sha" TEXT NOT NULL,
    "model_version" INTEGER NOT NULL,
    "created_at" DATETIME NOT NULL,
    "after_run_id" INTEGER NOT NULL,
    "file" TEXT NOT NULL,
    "probability" REAL NOT NULL,
    "lines_added" INTEGER NOT NULL,
    "lines_deleted" INTEGER NOT NULL,
    "actual_outcome" TEXT
);

-- CreateTable
CREATE TABLE "api_keys" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "scopes" TEXT NOT NULL,
    "created_at" DATETIME NOT NULL,
    "expires_at" DATETIME,
    "last_used_at" DATETIME,
    "revoked_at" DATETIME
);

-- CreateTable
CREATE TABLE "audit_events" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "at" DATETIME NOT NULL,
    "action" TEXT NOT NULL,
    "actor" TEXT NOT NULL,
    "address" TEXT,
    "subject" TEXT NOT NULL,
    "detail" TEXT
);

-- CreateTable
CREATE TABLE "signing_secrets" (
    "purpose" TEXT NOT NULL PRIMARY KEY,
    "value" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "uploads" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "key_id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "repository" TEXT NOT NULL,
    "details" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "size" REAL NOT NULL DEFAULT 0,
    "expires_at" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "upload_chunks" (
    "upload_id" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "bytes" BLOB NOT NULL,

    PRIMARY KEY ("upload_id", "position"),
    CONSTRAINT "upload_chunks_upload_id_fkey" FOREIGN KEY ("upload_id") REFERENCES "uploads" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "jobs" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "key_id" TEXT,
    "request" TEXT NOT NULL,
    "attempt" INTEGER NOT NULL,
    "progress" TEXT,
    "result" TEXT,
    "heartbeat_at" DATETIME NOT NULL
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

-- CreateIndex
CREATE INDEX "seen_commits_check_id_idx" ON "seen_commits"("check_id");

-- CreateIndex
CREATE INDEX "watermark_snapshots_monitor_idx" ON "watermark_snapshots"("monitor");

-- CreateIndex
CREATE INDEX "risk_predictions_repository_id_commit_sha_idx" ON "risk_predictions"("repository_id", "commit_sha");

-- CreateIndex
CREATE UNIQUE INDEX "api_keys_hash_key" ON "api_keys"("hash");

-- CreateIndex
CREATE INDEX "audit_events_action_at_idx" ON "audit_events"("action", "at");

-- CreateIndex
CREATE INDEX "uploads_expires_at_idx" ON "uploads"("expires_at");

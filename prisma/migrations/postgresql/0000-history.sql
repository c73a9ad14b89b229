-- CreateTable
CREATE TABLE "test_runs" (
    "id" SERIAL NOT NULL,
    "repository_id" TEXT NOT NULL,
    "commit_sha" TEXT NOT NULL,
    "branch" TEXT,
    "dirty" BOOLEAN NOT NULL,
    "full" BOOLEAN NOT NULL,
    "run_key" TEXT,
    "started_at" TIMESTAMP(3) NOT NULL,
    "duration_seconds" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "passed_count" INTEGER NOT NULL DEFAULT 0,
    "failed_count" INTEGER NOT NULL DEFAULT 0,
    "skipped_count" INTEGER NOT NULL DEFAULT 0,
    "covered_lines" INTEGER,
    "total_lines" INTEGER,

    CONSTRAINT "test_runs_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "recordings" (
    "id" SERIAL NOT NULL,
    "run_id" INTEGER,
    "created_at" TIMESTAMP(3) NOT NULL,
    "job_name" TEXT,
    "job_id" TEXT,

    CONSTRAINT "recordings_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "recorded_reports" (
    "digest" TEXT NOT NULL,
    "recording_id" INTEGER NOT NULL,

    CONSTRAINT "recorded_reports_pkey" PRIMARY KEY ("digest")
);

-- CreateTable
CREATE TABLE "test_cases" (
    "id" SERIAL NOT NULL,
    "repository_id" TEXT NOT NULL,
    "node_id" TEXT NOT NULL,
    "test_name" TEXT NOT NULL,
    "file_path" TEXT,
    "file_found" BOOLEAN NOT NULL,

    CONSTRAINT "test_cases_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "test_results" (
    "recording_id" INTEGER NOT NULL,
    "outcome" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "case_id" INTEGER NOT NULL,
    "duration_seconds" DOUBLE PRECISION NOT NULL,
    "retries" INTEGER NOT NULL,
    "error_message" TEXT,

    CONSTRAINT "test_results_pkey" PRIMARY KEY ("recording_id","outcome","position")
);

-- CreateTable
CREATE TABLE "file_changes" (
    "run_id" INTEGER NOT NULL,
    "path" TEXT NOT NULL,
    "lines_added" INTEGER NOT NULL,
    "lines_deleted" INTEGER NOT NULL,
    "tests_failed" BOOLEAN NOT NULL,

    CONSTRAINT "file_changes_pkey" PRIMARY KEY ("run_id","path")
);

-- CreateTable
CREATE TABLE "file_coverage" (
    "recording_id" INTEGER NOT NULL,
    "path" TEXT NOT NULL,
    "found" BOOLEAN NOT NULL,
    "covered" TEXT NOT NULL,
    "uncovered" TEXT NOT NULL,

    CONSTRAINT "file_coverage_pkey" PRIMARY KEY ("recording_id","path")
);

-- CreateTable
CREATE TABLE "selection_checks" (
    "recording_id" INTEGER NOT NULL,
    "base_sha" TEXT NOT NULL,
    "failures_caught" INTEGER NOT NULL,
    "failures_missed" INTEGER NOT NULL,
    "missed_tests" TEXT NOT NULL,
    "seconds_saved" DOUBLE PRECISION NOT NULL,
    "seconds_total" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "selection_checks_pkey" PRIMARY KEY ("recording_id")
);

-- CreateTable
CREATE TABLE "flaky_reports" (
    "id" SERIAL NOT NULL,
    "repository_id" TEXT NOT NULL,
    "commit_sha" TEXT NOT NULL,
    "created_at" TIMESTAMP(3) NOT NULL,
    "runs_requested" INTEGER NOT NULL,
    "runs_completed" INTEGER NOT NULL,
    "flaky_count" INTEGER NOT NULL,
    "upload" TEXT,
    "report" TEXT NOT NULL,

    CONSTRAINT "flaky_reports_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "flaky_sightings" (
    "id" SERIAL NOT NULL,
    "repository_id" TEXT NOT NULL,
    "case_id" INTEGER NOT NULL,
    "evidence" TEXT NOT NULL,
    "seen_at" TIMESTAMP(3) NOT NULL,
    "run_id" INTEGER,
    "report_id" INTEGER,
    "outcomes" TEXT,

    CONSTRAINT "flaky_sightings_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "traces" (
    "repository_id" TEXT NOT NULL,
    "version" TEXT NOT NULL,
    "data" BYTEA NOT NULL,

    CONSTRAINT "traces_pkey" PRIMARY KEY ("repository_id")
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

-- AddForeignKey
ALTER TABLE "recordings" ADD CONSTRAINT "recordings_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "test_runs"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "recorded_reports" ADD CONSTRAINT "recorded_reports_recording_id_fkey" FOREIGN KEY ("recording_id") REFERENCES "recordings"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "test_results" ADD CONSTRAINT "test_results_recording_id_fkey" FOREIGN KEY ("recording_id") REFERENCES "recordings"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "test_results" ADD CONSTRAINT "test_results_case_id_fkey" FOREIGN KEY ("case_id") REFERENCES "test_cases"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "file_changes" ADD CONSTRAINT "file_changes_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "test_runs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "file_coverage" ADD CONSTRAINT "file_coverage_recording_id_fkey" FOREIGN KEY ("recording_id") REFERENCES "recordings"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "selection_checks" ADD CONSTRAINT "selection_checks_recording_id_fkey" FOREIGN KEY ("recording_id") REFERENCES "recordings"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "flaky_sightings" ADD CONSTRAINT "flaky_sightings_case_id_fkey" FOREIGN KEY ("case_id") REFERENCES "test_cases"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "flaky_sightings" ADD CONSTRAINT "flaky_sightings_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "test_runs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "flaky_sightings" ADD CONSTRAINT "flaky_sightings_report_id_fkey" FOREIGN KEY ("report_id") REFERENCES "flaky_reports"("id") ON DELETE CASCADE ON UPDATE CASCADE;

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

-- CreateIndex
CREATE INDEX "risk_predictions_repository_id_commit_sha_idx" ON "risk_predictions"("repository_id", "commit_sha");

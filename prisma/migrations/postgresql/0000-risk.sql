-- CreateTable
CREATE TABLE "mined_commits" (
    "repository_id" TEXT NOT NULL,
    "sha" TEXT NOT NULL,
    "facts" TEXT NOT NULL,
    "reach" TEXT,

    CONSTRAINT "mined_commits_pkey" PRIMARY KEY ("repository_id","sha")
);

-- CreateTable
CREATE TABLE "risk_models" (
    "repository_id" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "trained_at" TIMESTAMP(3) NOT NULL,
    "real_sample_count" INTEGER NOT NULL,
    "caveat" TEXT,
    "features" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "metrics" TEXT NOT NULL,

    CONSTRAINT "risk_models_pkey" PRIMARY KEY ("repository_id","version")
);

-- CreateTable
CREATE TABLE "risk_predictions" (
    "id" SERIAL NOT NULL,
    "repository_id" TEXT NOT NULL,
    "commit_sha" TEXT NOT NULL,
    "dirty" BOOLEAN NOT NULL,
    "base_sha" TEXT NOT NULL,
    "model_version" INTEGER NOT NULL,
    "created_at" TIMESTAMP(3) NOT NULL,
    "after_run_id" INTEGER NOT NULL,
    "file" TEXT NOT NULL,
    "probability" DOUBLE PRECISION NOT NULL,
    "lines_added" INTEGER NOT NULL,
    "lines_deleted" INTEGER NOT NULL,
    "actual_outcome" TEXT,

    CONSTRAINT "risk_predictions_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "risk_predictions_repository_id_commit_sha_idx" ON "risk_predictions"("repository_id", "commit_sha");

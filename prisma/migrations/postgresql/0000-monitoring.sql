-- CreateTable
CREATE TABLE "repositories" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "remote_url" TEXT,

    CONSTRAINT "repositories_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "watermarks" (
    "monitor" TEXT NOT NULL,
    "base" TEXT NOT NULL,
    "seen" TEXT NOT NULL,
    "version" INTEGER NOT NULL,

    CONSTRAINT "watermarks_pkey" PRIMARY KEY ("monitor")
);

-- CreateTable
CREATE TABLE "seen_commits" (
    "monitor" TEXT NOT NULL,
    "sha" TEXT NOT NULL,
    "check_id" TEXT NOT NULL,
    "position" INTEGER NOT NULL,

    CONSTRAINT "seen_commits_pkey" PRIMARY KEY ("monitor","sha")
);

-- CreateTable
CREATE TABLE "watermark_snapshots" (
    "id" SERIAL NOT NULL,
    "monitor" TEXT NOT NULL,
    "base" TEXT NOT NULL,
    "seen" TEXT NOT NULL,
    "label" TEXT,
    "actor" TEXT NOT NULL,
    "saved_at" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "watermark_snapshots_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "monitor_events" (
    "monitor" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "outcome" TEXT NOT NULL,
    "message" TEXT NOT NULL,

    CONSTRAINT "monitor_events_pkey" PRIMARY KEY ("monitor","kind")
);

-- CreateIndex
CREATE INDEX "seen_commits_check_id_idx" ON "seen_commits"("check_id");

-- CreateIndex
CREATE INDEX "watermark_snapshots_monitor_idx" ON "watermark_snapshots"("monitor");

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

-- CreateIndex
CREATE INDEX "seen_commits_check_id_idx" ON "seen_commits"("check_id");

-- CreateIndex
CREATE INDEX "watermark_snapshots_monitor_idx" ON "watermark_snapshots"("monitor");

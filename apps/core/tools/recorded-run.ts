import { openUpload } from "../access/uploads.ts";
import { TiaError } from "../errors.ts";
import { readBundle } from "../history/bundle.ts";
import type { Recording } from "../history/recording.ts";
import { runSummary } from "../history/run-summary.ts";
import { storeRecording } from "../history/store-recording.ts";
import { storeTraces } from "../history/traces.ts";
import { fillOutcomes } from "../risk/outcomes.ts";
import type { TestRun } from "../runners/run-tests.ts";
import type { TraceSet } from "../selection/traces/trace-set.ts";
import type { RecordingRequest } from "./history-fields.ts";
import { recordLocally, refreshFlakyMarks } from "./local-tests.ts";
import { notesOf, recordingOfBundle } from "./remote-tests.ts";
import { findTarget, saveRepository, type Target, uploadTarget } from "./target.ts";
import type { Call } from "./tool.ts";

/** A run that is not stored yet. */
export interface FinishedRun {
  target: Target;
  recording: Recording;
  traces?: TraceSet;
  notes?: string[];
  /** Where this call ran the tests. */
  run?: TestRun;
}

/** From an upload, from reports on this machine, or by running the tests here. */
export async function obtainRun(request: RecordingRequest, call: Call, coverage = false): Promise<FinishedRun> {
  if (!request.upload) {
    const target = await findTarget(request, call);
    const { recording, run } = await recordLocally(request, target, call, coverage);
    return { target, recording, run, notes: run?.notes };
  }
  const upload = await openUpload(call, request.upload, ["report", "trace"]);
  const target = await uploadTarget(upload, request, call);
  const bundle = await readBundle(upload.stream(), call.settings.limits);
  const recording = bundle.recording ?? (await recordingOfBundle(bundle, upload, request, target, call));
  if (bundle.traces && (upload.kind !== "trace" || recording.dirty)) {
    throw new TiaError("scope_required", "Traces are taken only from a clean commit, and a key with the ci scope.");
  }
  return { target, recording, traces: bundle.traces, notes: notesOf(upload) };
}

/** Stores a run, and answers as `record_test_run` does. */
export async function keepRun({ target, recording, traces, notes = [], run }: FinishedRun, call: Call) {
  const store = await call.store();
  call.signal.throwIfAborted();
  await saveRepository(store, target);
  const { runId, duplicates } = await storeRecording(store, target.id, recording);
  await fillOutcomes(store, target.id, recording.commit);
  if (traces) await storeTraces(store, target.id, traces);
  await refreshFlakyMarks(call, target);
  return {
    ...(await runSummary(store, runId)),
    ...(duplicates > 0 && { duplicate_reports: duplicates }),
    ...(run && { exit_code: run.exitCode }),
    ...(notes.length > 0 && { notes }),
  };
}

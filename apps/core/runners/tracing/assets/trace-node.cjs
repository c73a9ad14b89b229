// Preloaded in every Node process and thread of a traced run. It logs which functions of the repository's files ran.
const childProcess = require("node:child_process");
const { appendFileSync, existsSync, renameSync, writeFileSync } = require("node:fs");
const { Session } = require("node:inspector");
const { join, relative, sep } = require("node:path");
const { fileURLToPath } = require("node:url");
const threads = require("node:worker_threads");

const RUNNER_WORKER = /[\\/]node_modules[\\/](jest-worker|tinypool|vitest[\\/]dist[\\/]workers)[\\/]/;

/** These workers are killed once they have answered, so the log must be written first. */
const isAnswer = (message) =>
  message?.type === "testfileFinished" || message?.taskId !== undefined || (Array.isArray(message) && message[0] <= 2);

/** Calls `before` with the arguments, which it may edit, ahead of each call of a method. */
function intercept(owner, name, before) {
  const original = owner[name];
  owner[name] = function (...args) {
    before(args);
    return original.apply(this, args);
  };
}

/** Calls back with the reader's stack frame, until `process.argv` is replaced. Jest's copies of `process` do so too. */
function onArgumentsRead(callback) {
  const { argv } = process;
  const replaced = new WeakMap();
  Object.defineProperty(process, "argv", {
    get() {
      const value = replaced.get(this) ?? argv;
      if (value === argv) callback(String(new Error().stack).split("\n")[2] ?? "");
      return value;
    },
    set(value) {
      replaced.set(this, value);
    },
  });
}

function trace({ checkout, logs, sources }) {
  const id = `${process.pid}-${threads.threadId}-${process.hrtime.bigint()}`;
  const log = (entry) => appendFileSync(join(logs, `${id}.log`), `${JSON.stringify(entry)}\n`);
  let readsArguments = false;
  const inspector = new Session();
  const ask = (method, parameters) => {
    let answer;
    inspector.post(method, parameters, (error, result) => (answer = error ? undefined : result));
    return answer;
  };

  function pathOf(url) {
    const path = url.startsWith("file:") ? fileURLToPath(url) : url.replace(/\?.*/, "");
    if (!path.startsWith(checkout.replaceAll("/", sep)) && !path.startsWith(checkout)) return undefined;
    return /[\\/]node_modules[\\/]/.test(path.slice(checkout.length))
      ? undefined
      : relative(checkout, path).replaceAll(sep, "/");
  }

  function flush() {
    const scripts = ask("Profiler.takePreciseCoverage").result.filter(({ url }) => pathOf(url));
    const hashes = new Map();
    ask("Debugger.disable");
    inspector
      .removeAllListeners()
      .on("Debugger.scriptParsed", ({ params }) => hashes.set(params.scriptId, params.hash));
    if (scripts.length > 0) ask("Debugger.enable");
    for (const { scriptId, url, functions } of scripts) {
      const source = hashes.get(scriptId);
      if (!existsSync(join(sources, source))) {
        writeFileSync(join(sources, id), ask("Debugger.getScriptSource", { scriptId }).scriptSource);
        renameSync(join(sources, id), join(sources, source));
      }
      const isFunction = ({ functionName, ranges: [range] }) => functionName !== "" || range.startOffset > 0;
      const entered = functions
        .filter(isFunction)
        .map(({ ranges: [range] }) => range)
        .filter(({ count }) => count > 0);
      log({ path: pathOf(url), source, at: entered.flatMap((range) => [range.startOffset, range.endOffset]) });
    }
    ask("Debugger.disable");
    log({ open: readsArguments });
  }

  function flushSafely() {
    try {
      flush();
    } catch {
      if (existsSync(logs)) log({ open: true });
    }
  }

  let isRunnerWorker = RUNNER_WORKER.test(process.argv[1] ?? "");
  log({ parent: process.env.RECORD_TRACE_PARENT, open: threads.isMainThread && !isRunnerWorker });
  process.env.RECORD_TRACE_PARENT = id;
  try {
    inspector.connect();
  } catch {
    return log({ open: true });
  }
  ask("Profiler.enable");
  ask("Profiler.startPreciseCoverage", { callCount: true, detailed: true });

  // After the program's own listeners, which may run more of its code.
  const { emit } = process;
  process.emit = function (event, ...args) {
    try {
      return emit.call(this, event, ...args);
    } finally {
      if (event === "exit") flushSafely();
    }
  };
  const [channel, method] = threads.parentPort ? [threads.parentPort, "postMessage"] : [process, "send"];
  if (threads.parentPort || (isRunnerWorker && process.send)) {
    intercept(channel, method, ([message]) => isRunnerWorker && isAnswer(message) && flushSafely());
  }
  // A test sees jest's own arguments when it runs in band, and none in a worker, so it may take another path there.
  if (process.env.JEST_WORKER_ID && isRunnerWorker) {
    onArgumentsRead((caller) => {
      readsArguments ||= caller.includes(checkout) && !caller.includes("node_modules");
    });
  }
  // Threads of loaders and compilers never end, which matters only if they load the repository's code.
  if (!threads.isMainThread) {
    inspector.on("Debugger.scriptParsed", ({ params: { url } }) => {
      isRunnerWorker ||= RUNNER_WORKER.test(url);
      if (pathOf(url)) log({ open: true });
    });
    ask("Debugger.enable");
    ask("Debugger.setSkipAllPauses", { skip: true });
  }

  // A child that is given an environment of its own is traced too.
  const { RECORD_TRACE } = process.env;
  const preload = `--require ${JSON.stringify(__filename)}`;
  const traced = (env) => {
    const options = env.NODE_OPTIONS ?? "";
    return {
      ...env,
      RECORD_TRACE,
      RECORD_TRACE_PARENT: id,
      NODE_OPTIONS: options.includes(preload) ? options : `${preload} ${options}`,
    };
  };
  intercept(childProcess.ChildProcess.prototype, "spawn", ([options]) => {
    const env = Object.fromEntries((options.envPairs ?? []).map((pair) => pair.split(/=(.*)/s)));
    options.envPairs = Object.entries(traced(env)).map((pair) => pair.join("="));
  });
  for (const name of ["spawnSync", "execSync", "execFileSync"]) {
    intercept(childProcess, name, (args) => {
      const place = args.findIndex((argument) => argument?.env);
      if (place > 0) args[place] = { ...args[place], env: traced(args[place].env) };
    });
  }
}

// The process that `node --test` starts the files from has no inspector, and runs no test.
const isDispatcher = process.execArgv.includes("--test") && !process.env.NODE_TEST_CONTEXT;
if (process.env.RECORD_TRACE && !isDispatcher) trace(JSON.parse(process.env.RECORD_TRACE));

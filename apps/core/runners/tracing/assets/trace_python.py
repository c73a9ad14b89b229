"""Loaded as `sitecustomize` by every Python process of a traced run. It logs which of the repository's functions ran."""
import atexit
import functools
import os
import sys

HERE = os.path.dirname(__file__)
ROOT = os.path.join(os.environ.get("RECORD_TRACE_ROOT", ""), "")
LOGS = os.environ.get("RECORD_TRACE_LOGS")
# Modules and class bodies lack this flag.
CO_OPTIMIZED = 1


def log(text):
    with open(os.path.join(LOGS, "%d.log" % os.getpid()), "a") as file:
        file.write(text + "\n")


def watch_with_monitoring():
    codes = []

    def on_start(code, _offset):
        codes.append(code)
        return sys.monitoring.DISABLE

    # The lower ids are reserved for debuggers, coverage and profilers.
    sys.monitoring.use_tool_id(4, "tia")
    sys.monitoring.register_callback(4, sys.monitoring.events.PY_START, on_start)
    sys.monitoring.set_events(4, sys.monitoring.events.PY_START)
    return lambda: list(codes)


def watch_with_profiler():
    """cProfile's hook is in C, so it is quicker than a trace function and survives a RecursionError."""
    import threading
    from _lsprof import Profiler

    profilers = []

    def start(*_):
        profiler = Profiler(subcalls=False, builtins=False)
        profilers.append(profiler)
        profiler.enable()

    def stop():
        for profiler in profilers:
            profiler.disable()
        return [entry.code for profiler in profilers for entry in profiler.getstats()]

    threading.setprofile(start)
    start()
    return stop


def follow_children():
    """A child that is given an environment of its own is traced too, unless it is told to ignore that."""
    import subprocess

    start = subprocess.Popen.__init__

    @functools.wraps(start)
    def start_traced(self, args, *rest, **options):
        global whole
        words = [str(word) for word in args] if isinstance(args, (list, tuple)) else str(args).split()
        if words and "python" in os.path.basename(words[0]) and {"-I", "-E", "-S"} & set(words[1:4]):
            whole = False
        env = dict(os.environ if options.get("env") is None else options["env"])
        folders = [folder for folder in env.get("PYTHONPATH", "").split(os.pathsep) if folder and folder != HERE]
        options["env"] = dict(env, PYTHONPATH=os.pathsep.join([HERE] + folders), RECORD_TRACE_ROOT=ROOT, RECORD_TRACE_LOGS=LOGS)
        start(self, args, *rest, **options)

    subprocess.Popen.__init__ = start_traced


def audit(event, arguments):
    global entered, whole
    if event == "exec":
        # Watching slows everything down, so it starts only with the repository's first code.
        if entered is None and own_path(getattr(arguments[0], "co_filename", "")):
            entered = watch_with_profiler()
    elif event == "sys.setprofile":
        # Another profiler takes this one's place, unless `threading` is only passing this one on.
        caller = sys._getframe(1).f_globals
        hook = caller.get("_profile_hook")
        whole = whole and (caller is globals() or getattr(hook, "__globals__", None) is globals())


real_folder = functools.lru_cache(None)(os.path.realpath)


def own_path(filename):
    """The file's path in the repository, if it is there."""
    folder, name = os.path.split(os.path.abspath(filename))
    path = os.path.join(real_folder(folder), name)
    if filename[:1] == "<" or not path.startswith(ROOT) or "site-packages" in path[len(ROOT):]:
        return None
    return os.path.realpath(path)[len(ROOT):].replace(os.sep, "/")


@functools.lru_cache(None)
def package_path(folder):
    parent, name = os.path.split(folder)
    return package_path(parent) + name + "/" if name and os.path.exists(os.path.join(folder, "__init__.py")) else ""


def unwatched_modules(watched):
    """Modules that ran under another name than the repository's: installed copies, compiled forms, or moved bytecode."""
    standard_library = os.path.dirname(os.__file__)
    for module in list(sys.modules.values()):
        # Any other way to read it would load a lazy module.
        filename = object.__getattribute__(module, "__dict__").get("__file__") if isinstance(module, type(os)) else None
        if not isinstance(filename, str) or (filename.startswith(standard_library) and "-packages" not in filename):
            continue
        path = filename in watched and own_path(filename)
        if not path or path.startswith("build/"):
            folder, name = os.path.split(filename)
            yield package_path(folder) + name.split(".")[0] + ".py"


def flush():
    import json
    import linecache

    files = {}
    for code in entered() if entered else []:
        files.setdefault(code.co_filename, []).append(code)
    entries = []
    for filename, codes in files.items():
        if not own_path(filename):
            continue
        at = [code.co_firstlineno for code in codes if code.co_flags & CO_OPTIMIZED]
        for line in list(at):
            # A decorated function starts at its first decorator.
            if linecache.getline(filename, line).lstrip().startswith("@"):
                rest = enumerate(linecache.getlines(filename)[line:], line + 1)
                at.append(next((number for number, text in rest if text.split()[:1] in (["def"], ["async"])), line))
        entries.append({"path": own_path(filename), "at": at})
    entries += [{"path": path, "source": "copy"} for path in unwatched_modules(files)]
    log("\n".join(json.dumps(entry) for entry in entries + [{"open": not whole}]))


def flush_and_exit(code, exit=os._exit):
    try:
        flush()
    finally:
        exit(code)


def load_shadowed_module():
    """The installation may have a `sitecustomize` of its own."""
    from importlib.machinery import PathFinder

    spec = PathFinder.find_spec("sitecustomize", [folder for folder in sys.path if folder != HERE])
    if spec:
        exec(spec.loader.get_code("sitecustomize"), {"__name__": "sitecustomize", "__file__": spec.origin})


entered, whole = None, True
if LOGS and os.path.isdir(LOGS):
    log('{"open": true}')
    if hasattr(sys, "monitoring"):
        entered = watch_with_monitoring()
    else:
        sys.addaudithook(audit)
    follow_children()
    atexit.register(flush)
    os._exit = flush_and_exit
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: log('{"open": true}'))
load_shadowed_module()

// What Python, its standard library and common frameworks do with a project's code. Names are qualified, as imported.

const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

export const STANDARD_MODULES = words(`
  __future__ _thread abc aifc annotationlib argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb
  binascii bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys
  compileall concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses
  datetime dbm decimal difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp
  fileinput fnmatch fractions ftplib functools gc getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac
  html http imaplib imghdr imp importlib inspect io ipaddress itertools json keyword lib2to3 linecache locale
  logging lzma mailbox mailcap marshal math mimetypes mmap modulefinder msilib msvcrt multiprocessing netrc nis
  nntplib nt ntpath numbers operator optparse os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform
  plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pyexpat queue quopri random
  re readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site
  smtpd smtplib sndhdr socket socketserver spwd sqlite3 ssl stat statistics string stringprep struct subprocess
  sunau symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap threading time timeit
  tkinter token tokenize tomllib trace traceback tracemalloc tty turtle types typing unicodedata unittest urllib uu
  uuid venv warnings wave weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib
  zoneinfo`);

const BUILTINS = words(`
  BaseException BaseExceptionGroup Ellipsis Exception ExceptionGroup GeneratorExit KeyboardInterrupt NotImplemented
  StopAsyncIteration StopIteration SystemExit abs aiter all anext any ascii bin bool breakpoint bytearray bytes
  callable chr classmethod compile complex delattr dict dir divmod enumerate eval exec exit filter float format
  frozenset getattr globals hasattr hash help hex id input int isinstance issubclass iter len list locals map max
  memoryview min next object oct open ord pow print property quit range repr reversed round set setattr slice sorted
  staticmethod str sum super tuple type vars zip`);

const BUILTIN_ERROR = new RegExp(
  "^(Arithmetic|Assertion|Attribute|BlockingIO|BrokenPipe|Buffer|ChildProcess|Connection(Aborted|Refused|Reset)?|EOF|" +
    "Environment|File(Exists|NotFound)|FloatingPoint|IO|Import|Indentation|Index|Interrupted|(Is|Not)ADirectory|Key|" +
    "Lookup|Memory|ModuleNotFound|Name|NotImplemented|OS|Overflow|Permission|ProcessLookup|Recursion|Reference|Runtime|" +
    "Syntax|System|Tab|Timeout|Type|UnboundLocal|Unicode(Decode|Encode|Translate)?|Value|ZeroDivision)Error$|" +
    "^(Bytes|(Pending)?Deprecation|Encoding|Future|Import|Resource|Runtime|Syntax|Unicode|User)?Warning$",
);

export const isDunder = (name: string): boolean => name.startsWith("__") && name.endsWith("__");

export const isBuiltin = (name: string): boolean => BUILTINS.has(name) || BUILTIN_ERROR.test(name) || isDunder(name);

const OPERATORS = "add|sub|mul|matmul|truediv|floordiv|mod|divmod|pow|lshift|rshift|and|xor|or";
const STANDARD_DUNDER = new RegExp(
  `^__([ri]?(${OPERATORS})|new|init|post_init|del|repr|str|bytes|format|lt|le|eq|ne|gt|ge|hash|bool|[gs]etattr|delattr|` +
    "getattribute|dir|[gs]et|delete|set_name|init_subclass|class_getitem|mro_entries|prepare|(instance|subclass)check|" +
    "subclasshook|call|len|length_hint|[gs]etitem|delitem|missing|a?iter|a?next|reversed|contains|neg|pos|abs|invert|" +
    "complex|int|float|index|round|trunc|floor|ceil|a?enter|a?exit|await|(release_)?buffer|fspath|(deep)?copy|replace|" +
    "reduce(_ex)?|[gs]etstate|getnewargs(_ex)?|sizeof|doc|name|class|dict|signature|wrapped|version)__$",
);

export const isStandardDunder = (name: string): boolean => STANDARD_DUNDER.test(name);

/** Methods that libraries call on any object that has them: files, mappings, generators, finders and test classes. */
export const PROTOCOL_METHODS = words(`
  read read1 readinto readline readlines write writelines flush close closed seek tell truncate fileno isatty readable
  writable seekable encoding keys items send throw asend athrow aclose find_spec create_module exec_module
  process_request process_response process_view process_exception process_template_response process_resource
  on_get on_post on_put on_patch on_delete fit predict transform fit_transform get_params set_params
  setup teardown setup_method teardown_method setup_class teardown_class setUp tearDown setUpClass tearDownClass
  asyncSetUp asyncTearDown setUpTestData pytest_generate_tests`);

/** Functions and values of a module that Python or a test runner looks for. */
export const MODULE_HOOK =
  /^(__getattr__|__dir__|__path__|__test__|pytest_\w+|pytestmark|collect_ignore(_glob)?|load_tests|(setUp|tearDown)Module|(setup|teardown)(_module|_function)?)$/;

const NOTHING = /$^/;
const MAPPING = /^(get|keys|items|values|pop|popitem|clear|update|setdefault|copy)$/;
const COLLECTION =
  /^(index|count|insert|append|extend|pop|remove|reverse|clear|sort|copy|add|discard|isdisjoint|_from_iterable)$/;

/** Outside base classes, each with the methods that it calls on its subclasses, beyond dunders and protocol methods. */
const KNOWN_BASES: [base: RegExp, calls: RegExp][] = [
  [/^(object|type|int|float|str|bytes|tuple|abc\.ABC(Meta)?|(Base)?Exception|\w*(Error|Warning))$/, /^mro$/],
  [/^typing(_extensions)?\.(Generic|Protocol|(Text|Binary)?IO|NamedTuple|TypedDict)$|^enum\./, NOTHING],
  [
    /^(typing|collections\.abc)\.(Iterable|Iterator|Sized|Container|Callable|Hashable|(Async)?ContextManager)$/,
    NOTHING,
  ],
  [/^dict$|^(typing|collections(\.abc)?)\.\w*(Mapping|[dD]ict)$/, MAPPING],
  [/^(list|set|frozenset)$|^(typing|collections(\.abc)?)\.\w*(Sequence|Set|List|Collection|View|deque)$/, COLLECTION],
  [
    /^django\.db\.models\.(\w+\.)?(Manager|QuerySet)$/,
    /^(_|get_(queryset|by_natural_key)$|contribute_to_class$|deconstruct$|check$|a?(get|create|update|delete|bulk_\w+|\w+_or_create|all|none|filter|exclude|count|exists|iterator|using|order_by|values\w*|first)$)/,
  ],
  [/^threading\.Thread$/, /^(run|start|join|name|daemon)$/],
  [
    /^(unittest|django\.test|rest_framework\.test)\.(\w+\.)?\w*TestCase$/,
    /^(_|run$|debug$|id$|assert|fail|do|shortD|defaultT)/,
  ],
  [
    /^django\.db\.models\.(base\.)?Model$/,
    /^(_|a?(save|delete|refresh_from_db)|(full_)?clean|validate_|get_(absolute_url|deferred|constraints)|natural_key$|from_db$|check$|pk$|serializable_value$|(unique|date)_error)/,
  ],
];

/** The methods that an outside base class calls, or undefined if it may call any. */
export const methodsCalledBy = (base: string): RegExp | undefined => KNOWN_BASES.find(([name]) => name.test(base))?.[1];

/** Decorators and calls that only describe a test. If one fails, so does that test. */
export const TEST_MARK =
  /^(pytest(_asyncio)?\.(mark\.|(fixture|param|hookimpl)$)|(unittest\.)?mock\.patch|unittest\.(skip|expectedFailure)|django\.test\.(utils\.)?(override_settings|modify_settings|tag)$)/;

export const FIXTURE = /(^|[.:])(yield_|async_)?fixture$/;

/** Decorators that do nothing but wrap or mark what they are given. */
export const PLAIN_DECORATOR =
  /^(property|staticmethod|classmethod|abc\.abstract\w+|functools\.(wraps|lru_cache|cache|cached_property|total_ordering|singledispatch(method)?)|contextlib\.(async)?contextmanager|(typing(_extensions)?|warnings)\.\w+|django\.utils\.functional\.(cached_property|classproperty))$|\.(setter|getter|deleter)$/;

/** Decorators that run code, but neither call nor register what they are given. */
export const WRAPPING_DECORATOR =
  /^(dataclasses\.|enum\.|attrs?\.(s|define|frozen|mutable)$|numba\.|tenacity\.|click\.(command|group|option|argument|pass_\w+|\w+_option)$|django\.(views\.decorators|contrib\.auth\.decorators|db\.transaction|utils\.(decorators|deconstruct))\.|rest_framework\.decorators\.)/;

/** Calls that keep their arguments in their result and run none of them. */
export const STORING_CALL =
  /^(property|staticmethod|classmethod|dict|list|tuple|set|frozenset|isinstance|issubclass|functools\.partial(method)?|dataclasses\.field|os\.path\.(join|dirname|abspath|realpath)|pathlib\.Path|typing(_extensions)?\.\w+|django\.(conf\.)?urls\.(path|re_path|include|url)|django\.db\.models\.\w+|django\.dispatch\.receiver|django\.contrib\.admin\.(site\.)?register)$/;

/** Methods and functions that put their argument somewhere. */
export const FILLING_METHOD =
  /^(append(left)?|add\w*|insert|extend|update|setdefault|put|register\w*|connect|subscribe|setattr)$/;

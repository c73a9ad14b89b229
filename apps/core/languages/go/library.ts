// What Go's standard library and common modules do with a project's types.

const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

export const PREDECLARED = words(`
  _ any append bool byte cap clear close comparable complex complex64 complex128 copy delete error false float32 float64
  imag int int8 int16 int32 int64 iota len make max min new nil panic print println real recover rune string true uint
  uint8 uint16 uint32 uint64 uintptr`);

/** Calls in a variable's initialiser that neither act nor fail. */
export const PURE_CALL = /^(errors\.New|fmt\.(Errorf|Sprintf)|time\.Duration)$/;

/** Methods of the standard library's interfaces that values meet anywhere. */
export const COMMON_METHOD =
  /^(String|GoString|Format|Error|Unwrap|Is|As|Cause|Timeout|Temporary|Equal|IsZero|(Unm|M)arshal\w+|Append(Text|Binary)|Gob(En|De)code|(Read|Write)(At|From|To|Byte|Rune|String)?|Unread(Byte|Rune)|Seek|Close|Flush|Len|Less|Swap|Lock|Unlock|Deadline|Done|Err|Value|AfterFunc|ServeHTTP|RoundTrip)$/;

const FILES = "Open|Stat|Name|Size|Mode|ModTime|IsDir|Sys|Type|Info|Read(Dir|File|Link)|Readdir|Lstat|Glob|Sub";
const NETWORK = "Accept|Addr|Network|(Local|Remote)Addr|Set(Read|Write)?Deadline|Close(Read|Write)|SyscallConn";
const HTTP =
  "Header|WriteHeader|Hijack|Push|FlushError|CloseNotify|EnableFullDuplex|(Set)?Cookies|CloseIdleConnections";

/** Well-known packages, with the further methods that they call. */
export const CALLING_PACKAGES: [name: string, packages: RegExp, methods: RegExp][] = [
  ["files", /^(io\/fs|os|archive\/\w+|net\/http|testing\/fstest)$/, new RegExp(`^(${FILES})$`)],
  ["network", /^(net(\/.*)?|crypto\/tls)$/, new RegExp(`^(${NETWORK})$`)],
  ["http", /^net\/http/, new RegExp(`^(${HTTP})$`)],
  ["pool", /^(net\/http\/httputil|crypto\/tls)$/, /^(Get|Put)$/],
  ["heap", /^container\/heap$/, /^(Push|Pop)$/],
  ["flag", /^flag$|\/spf13\/(pflag|cobra)$/, /^(Set|Get|IsBoolFlag|Type|Append|Replace|GetSlice)$/],
  ["logger", /\/sirupsen\/logrus|^go\.uber\.org\/zap/, /^(Fire|Levels|Sync|Check|Enabled|With|Level|Errors)$/],
  ["scan", /^(database\/sql|fmt)$/, /^Scan$/],
  ["log", /^log\/slog$/, /^(Handle|Enabled|WithAttrs|WithGroup|LogValue|Level)$/],
  ["random", /^(math\/rand.*|testing\/quick)$/, /^(Int63|Uint64|Seed|Generate)$/],
  ["signal", /^os/, /^Signal$/],
  ["xml", /^encoding\/xml$/, /^Token$/],
];

/** Standard packages that call methods by reflection, or through interfaces too rare to list. */
const OPEN_STANDARD =
  /^((text|html)\/template|net\/(rpc|smtp)|plugin|image|go\/|database\/sql\/driver|crypto$|crypto\/(cipher|hmac|x509|pbkdf2|hkdf))/;
/** Modules that call only common methods, and those listed above. */
const CLOSED_MODULES =
  /^(github\.com\/(stretchr\/testify\/(assert|require|mock)|google\/(go-cmp|uuid)|pkg\/errors|davecgh\/go-spew|matryer\/is|spf13\/(pflag|cobra)$|sirupsen\/logrus|MakeNowJust\/heredoc)|go\.uber\.org\/zap$|golang\.org\/x\/(sync|sys|exp|time)|gopkg\.in\/yaml|gotest\.tools\/v3\/assert)/;

export const isStandard = (path: string): boolean => !/^[^/]*\./.test(path);

/** Whether code of this package may call any exported method of what it is given. */
export const callsAnyMethod = (path: string): boolean =>
  isStandard(path) ? OPEN_STANDARD.test(path) : !CLOSED_MODULES.test(path);

/** Modules that read a package's golden files without being told where they are. */
export const FINDS_TEST_DATA = /gold(en|ie)|snaps|cupaloy|testscript|approval/;

/** Modules that many others require. */
export const COMMON_DEPENDENCY = /^(golang\.org\/x\/|google\.golang\.org\/|k8s\.io\/|go\.opentelemetry\.io\/)/;

/** Build tags that the toolchain sets itself. */
export const AUTOMATIC_TAG =
  /^(aix|android|darwin|dragonfly|freebsd|hurd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows|zos|unix|386|amd64.*|arm.*|loong64|mips.*|ppc64.*|riscv64|s390x|wasm|cgo|gc|gccgo|race|msan|asan|ignore|go1\..*|goexperiment\..*)$/;

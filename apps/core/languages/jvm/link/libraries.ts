import { anythingIn, type Node } from "../../nodes.ts";
import { EXTENSION, lastName, type Member, STATIC } from "../facts.ts";
import {
  ANDROID,
  anyUseLike,
  anyUseOf,
  BUILDS_OBJECTS,
  CALLS_ACCESSORS,
  CONTAINER,
  CONTROLLERS,
  FINDS_CLASSES,
  FINDS_METHODS,
  HILT,
  LIBRARY,
  WHOLE_CONTAINER,
} from "./nodes.ts";

const words = (text: string) => text.trim().split(/\s+/);

const packages = (text: string) => new RegExp(`^(${words(text).join("|").replaceAll(".", "\\.")})\\b`);

const ANY_REFLECTION = [LIBRARY, BUILDS_OBJECTS, FINDS_METHODS, CALLS_ACCESSORS];

/** Whether a serialiser, a mapper or a template engine may call a member of any object, by convention. */
export function isAccessor({ kind, name, parameters = [], flags }: Member): boolean {
  if (kind === "property") return !(flags & EXTENSION);
  if (flags & STATIC) return /^(valueOf|of|from\w*|parse|builder|create|newInstance|getInstance|provider)$/.test(name);
  return parameters.length === 0
    ? /^((get|is)[^a-z]|build$)/.test(name)
    : parameters.length === 1 && /^(set|with)[^a-z]/.test(name);
}

const WHOLE_APPLICATION = [CONTAINER, WHOLE_CONTAINER, CONTROLLERS, ...ANY_REFLECTION];

/** What using a library's name sets off. The first match decides, and a library that has none may reflect. */
const LIBRARIES: [RegExp, Node[]][] = [
  [/\.(R|BuildConfig)(\.|$)/, []],
  [packages("com.tngtech.archunit com.lemonappdev.konsist org.springframework.modulith"), [anythingIn("")]],
  [
    /^org\.springframework\.(boot\.(\w+\.)*test\.(autoconfigure|mock)|test\.context\.(bean|aot|jdbc|ActiveProfiles|TestProperty|Dynamic|junit4|junit\.jupiter\.SpringExtension))/,
    [CONTAINER, ...ANY_REFLECTION],
  ],

  [
    packages(`org.springframework.boot.test org.springframework.boot.SpringApplication org.springframework.boot.builder
      org.springframework.boot.runApplication org.springframework.test.context io.quarkus.test io.micronaut.test
      io.micronaut.context.ApplicationContext io.micronaut.runtime.Micronaut org.jboss.arquillian org.jboss.weld
      io.helidon.microprofile io.cucumber org.koin.ksp.generated org.reflections io.github.classgraph
      javax.persistence.Persistence jakarta.persistence.Persistence org.glassfish.jersey.test
      org.springframework.context.annotation.ComponentScan`),
    WHOLE_APPLICATION,
  ],
  [/^org\.springframework\.(boot\..*Test$|.*\.\w+ApplicationContext$)/, WHOLE_APPLICATION],
  [/^dagger\.hilt\.android\.(testing(\.HiltAndroid|$)|HiltAndroidApp)/, [HILT, ANDROID, BUILDS_OBJECTS]],
  [packages("org.robolectric androidx.test android.support.test app.cash.paparazzi"), [ANDROID, BUILDS_OBJECTS]],
  [packages("java.beans androidx.room androidx.databinding android.animation org.hamcrest.beans"), ANY_REFLECTION],
  [
    packages(`org.mockito io.mockk org.easymock org.koin dagger javax.inject jakarta.inject com.google.inject android
      androidx kotlinx.serialization org.junit.jupiter.params io.kotest.property`),
    [BUILDS_OBJECTS],
  ],
  [
    packages(`java javax.annotation jakarta.annotation javax.net javax.crypto javax.security kotlin kotlinx org.junit junit
      org.testng org.hamcrest org.assertj io.kotest assertk strikt com.google.common org.slf4j org.apache.logging
      org.jetbrains.annotations org.jspecify org.checkerframework com.google.errorprone lombok okio app.cash.turbine
      platform org.w3c org.khronos org.xml org.intellij.lang org.apache.commons.io com.google.testing org.opentest4j`),
    [],
  ],
];

export const effectsOfImport = (qualified: string): readonly Node[] =>
  LIBRARIES.find(([pattern]) => pattern.test(qualified))?.[1] ?? ANY_REFLECTION;

const REFLECTIVE_CALLS: [string, Node[]][] = [
  [
    `newInstance allocateInstance readObject createInstance newProxyInstance findConstructor objectInstance
     primaryConstructor getEnumConstants enumConstants enumValues enumValueOf enumEntries`,
    [BUILDS_OBJECTS],
  ],
  ["getMethod getDeclaredMethod findVirtual findStatic getField getDeclaredField", [FINDS_METHODS]],
  // Spring Boot's values of `useMainMethod`.
  ["ALWAYS WHEN_AVAILABLE", [anyUseOf("main")]],
  ["forName loadClass", [FINDS_CLASSES]],
  [
    `getMethods getDeclaredMethods declaredMethods memberFunctions declaredFunctions declaredMemberFunctions
     memberProperties declaredMemberProperties declaredMembers`,
    [anyUseLike("", "")],
  ],
  [
    `usingRecursiveComparison usingRecursiveFieldByFieldElementComparator hasProperty hasFieldOrProperty extracting
     hasFieldOrPropertyWithValue hasNoNullFieldsOrProperties samePropertyValuesAs shouldBeEqualToComparingFields`,
    [FINDS_METHODS, CALLS_ACCESSORS],
  ],
];

/** What calling a method of the platform or of an assertion library sets off, by the method's name. */
export const EFFECTS_OF_CALLS: ReadonlyMap<string, readonly Node[]> = new Map(
  REFLECTIVE_CALLS.flatMap(([names, effects]) => words(names).map((name) => [name, effects])),
);

const ON_ANY_OBJECT = new Set(
  words(`equals/1 hashCode/0 toString/0 finalize/0 clone/0 readObject/1 readObjectNoData/0 writeObject/1 readResolve/0
    writeReplace/0`),
);

/** Whether the platform calls a member with no name in the code. A call of any value may be one of its `invoke`. */
export const isCalledOnAnyObject = ({ name, parameters }: Member): boolean =>
  name === "invoke" || ON_ANY_OBJECT.has(`${name}/${parameters?.length}`);

const THROWABLE = words(`getMessage getLocalizedMessage getCause initCause fillInStackTrace getStackTrace
  setStackTrace printStackTrace`);

const TEST_CASE = words("setUp tearDown runTest runBare run getName setName countTestCases createResult suite");

const STANDARD_BASES = new Map([
  ["java.lang.Object", []],
  ["java.lang.Cloneable", []],
  ["java.io.Serializable", []],
  ["java.util.RandomAccess", []],
  ["java.io.Closeable", ["close"]],
  ["java.lang.AutoCloseable", ["close"]],
  ["java.io.Flushable", ["flush"]],
  ["java.lang.Runnable", ["run"]],
  ["java.util.concurrent.Callable", ["call"]],
  ["java.lang.Comparable", ["compareTo"]],
  ["java.lang.Iterable", words("iterator forEach spliterator")],
  ["java.util.Iterator", words("hasNext next remove forEachRemaining")],
  ["java.lang.Throwable", THROWABLE],
  ["java.lang.Exception", THROWABLE],
  ["java.lang.Error", THROWABLE],
  ["java.lang.RuntimeException", THROWABLE],
  ["java.lang.IllegalArgumentException", THROWABLE],
  ["java.lang.IllegalStateException", THROWABLE],
  ["java.io.IOException", THROWABLE],
  ["junit.framework.TestCase", TEST_CASE],
]);

/** The methods that can override those of a base from outside the repository, if it is well known. */
export const methodsOfBase = (name: string): readonly string[] | undefined =>
  STANDARD_BASES.get(name.includes(".") ? name : `java.lang.${name}`);

/** Classes that Java code names with no import. */
export const JAVA_LANG = new Set(
  words(`Object String StringBuilder StringBuffer CharSequence Integer Long Short Byte Double Float Boolean Character Number
    Math System Class Thread Throwable Exception RuntimeException Iterable Runnable`),
);

export const TEST_ANNOTATIONS = new Set(
  words(`Test ParameterizedTest RepeatedTest TestFactory TestTemplate Theory RetryingTest CartesianTest FuzzTest`),
);

/** Annotations that make no framework call or build what they mark. */
const INERT_ANNOTATIONS = new Set(
  words(`Override Deprecated SuppressWarnings SafeVarargs FunctionalInterface Nullable NonNull Nonnull NotNull CheckForNull
    NullMarked CanIgnoreReturnValue CheckReturnValue InlineMe VisibleForTesting Contract Beta GuardedBy Generated Suppress
    SuppressLint SuppressFBWarnings OptIn Throws JvmStatic JvmName JvmOverloads JvmField JvmSynthetic JvmInline Synchronized
    Volatile PublishedApi Composable ReadOnlyComposable Preview Stable Immutable RequiresApi TargetApi RequiresPermission
    CallSuper MainThread WorkerThread StringRes DrawableRes Transactional Cacheable CacheEvict CachePut SneakyThrows
    Data Getter Setter Builder Slf4j ToString EqualsAndHashCode NoArgsConstructor AllArgsConstructor
    RequiredArgsConstructor Disabled Ignore DisplayName Tag Timeout`),
);

export const isActive = (annotation: string): boolean =>
  !INERT_ANNOTATIONS.has(lastName(annotation)) && !/^Experimental|Api$/.test(lastName(annotation));

/** The source types that a generated class may stem from: `DaggerApp`, `AutoValue_Point`, `UserMapperImpl`. */
export function sourcesOfGenerated(name: string): string[] {
  const stems = [
    name.replace(/^(Dagger|AutoValue_|Hilt_|Immutable|Q)(?=[A-Z])/, ""),
    name.replace(/(_?Impl|_Factory|Builder|JsonAdapter|_)$/, ""),
  ];
  return stems.filter((stem) => stem !== name && stem !== "").map((stem) => stem.replaceAll("_", "."));
}

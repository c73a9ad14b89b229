package tia;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.security.ProtectionDomain;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Logs each method of the repository's packages when it is first entered, so a JVM that is killed loses nothing. */
public final class TraceAgent implements ClassFileTransformer {
  private static final Set<String> logged = ConcurrentHashMap.newKeySet();
  private static Set<String> packages;
  private static OutputStream log;

  /** The argument is a file that lists the packages, a bar, and the folder for logs. */
  public static void premain(String argument, Instrumentation instrumentation) throws IOException {
    String[] paths = argument.split("\\|");
    packages = new HashSet<>(Files.readAllLines(Paths.get(paths[0])));
    log = new FileOutputStream(File.createTempFile("jvm", ".log", new File(paths[1])));
    enter("{\"open\":false}\n");
    instrumentation.addTransformer(new TraceAgent());
  }

  public static void enter(String entry) throws IOException {
    if (logged.contains(entry)) return;
    log.write(entry.getBytes(StandardCharsets.UTF_8));
    logged.add(entry);
  }

  @Override
  public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
    String folder = name == null ? "" : name.substring(0, Math.max(name.lastIndexOf('/'), 0));
    if (loader == null || !packages.contains(folder)) return null;
    try {
      try {
        return new EntryProbes(bytes, folder).insert();
      } catch (IOException | RuntimeException tooLargeOrUnknown) {
        enter("{\"open\":true}\n");
        return null;
      }
    } catch (IOException logFailure) {
      throw new IllegalStateException(logFailure);
    }
  }
}

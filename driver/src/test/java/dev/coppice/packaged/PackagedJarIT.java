package dev.coppice.packaged;

import static dev.coppice.iceberg.IcebergWriter.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.coppice.delta.DeltaFolder;
import dev.coppice.iceberg.IcebergWriter;
import dev.coppice.planner.tree.Lists;
import dev.coppice.testdata.parquet.ParquetFile;
import dev.coppice.testing.Warehouses;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.commons.CodeSizeEvaluator;
import org.objectweb.asm.tree.ClassNode;

/** Tests coppice.jar in other JVMs: this JDK's, or that of {@code -Dclient.java.home}. */
final class PackagedJarIT {
  private static final String JAR = Path.of("target", "coppice.jar").toAbsolutePath().toString();
  private static final Path JAVA_HOME =
      Path.of(System.getProperty("client.java.home", System.getProperty("java.home")));

  private static final String LOG = "output.log";

  @TempDir Path folder;

  @Test
  void theJarIsSmallRelocatedAndPureJava() throws IOException {
    assertThat(Files.size(Path.of(JAR))).isLessThan(35_000_000);
    try (ZipFile jar = new ZipFile(JAR)) {
      List<String> files =
          jar.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName).toList();
      assertThat(files)
          .contains("META-INF/LICENSE", "META-INF/NOTICE", "META-INF/THIRD-PARTY.txt")
          .allMatch(
              name ->
                  name.startsWith("dev/coppice/")
                      || (name.startsWith("META-INF/") && !name.endsWith(".class")))
          .noneMatch(name -> name.matches(".*\\.(so|dll|dylib|jnilib)"));
    }
  }

  @Test
  void everyLambdaIsAClassThatPassesTheVerifier() throws Exception {
    try (ZipFile jar = new ZipFile(JAR);
        URLClassLoader loader =
            new URLClassLoader(
                new URL[] {Path.of(JAR).toUri().toURL()}, ClassLoader.getPlatformClassLoader())) {
      List<String> lambdas =
          jar.stream()
              .map(entry -> entry.getName().replace('/', '.').replaceFirst("\\.class$", ""))
              .filter(
                  name ->
                      name.matches("dev\\.coppice\\.(?!shaded|storage\\.io\\.Hadoop).*\\$\\$\\d+"))
              .toList();
      assertThat(lambdas).hasSizeGreaterThan(1000);
      for (String name : lambdas) {
        Class<?> lambda = Class.forName(name, true, loader);
        assertThat(lambda.getNestHost()).isNotEqualTo(lambda);
      }
    }
    assertThat(
            java(
                "-verbose:class",
                "-jar",
                JAR,
                Warehouses.sample().toString(),
                "SELECT sum(quantity) FROM sales"))
        .noneMatch(Pattern.compile(" dev\\.coppice\\.(?!shaded)\\S*\\$\\$Lambda").asPredicate());
  }

  @Test
  void loopsAreTooLongToInlineUnlessTheyRunForEachRow() throws IOException {
    assertThat(codeBytes("dev/coppice/exec/hash/Slots", "makeRoom")).isGreaterThan(325);
    assertThat(codeBytes("dev/coppice/exec/hash/Slots", "next")).isLessThan(100);
    assertThat(codeBytes("dev/coppice/exec/hash/Slots", "fill")).isLessThan(100);
  }

  private static int codeBytes(String owner, String method) throws IOException {
    ClassNode node = new ClassNode();
    try (ZipFile jar = new ZipFile(JAR)) {
      new ClassReader(jar.getInputStream(jar.getEntry(owner + ".class"))).accept(node, 0);
    }
    CodeSizeEvaluator size = new CodeSizeEvaluator(null);
    node.methods.stream()
        .filter(own -> own.name.equals(method))
        .forEach(own -> own.instructions.accept(size));
    assertThat(size.getMinSize()).as(method).isPositive();
    return size.getMinSize();
  }

  @Test
  void dbeaverWorksOnATrimmedRuntime() throws Exception {
    assertThat(
            java(
                "-Xmx1g",
                "--limit-modules",
                "java.sql,jdk.unsupported",
                "-cp",
                "target/test-classes",
                DBeaverReplay.class.getName(),
                JAR,
                Warehouses.sample().toString()))
        .isEmpty();
  }

  @Test
  void everyCodecAndBloomFiltersWorkFromTheCommandLine() throws Exception {
    for (String codec : List.of("UNCOMPRESSED", "SNAPPY", "GZIP", "ZSTD", "LZ4_RAW")) {
      ParquetFile.of("required int64 id; required binary name (STRING);")
          .rows(1000, i -> List.of(2 * i, "n" + i))
          .codec(codec)
          .dictionary(false)
          .bloomFilter("id")
          .bloomFilter("name")
          .write(folder.resolve("t/codec=" + codec + "/part-0.parquet"));
    }
    assertThat(
            java(
                "--limit-modules",
                "java.sql,jdk.unsupported",
                "-jar",
                JAR,
                folder.resolve("t").toString(),
                "--format=csv",
                "SELECT count(*) AS n FROM t WHERE id IN (500, 501) AND name = 'n250'"))
        .containsExactly("n", "5");
  }

  @Test
  void deltaAndIcebergAreReadInSilenceOnATrimmedRuntime() throws Exception {
    writeLakeTables();
    assertThat(
            java(
                "--limit-modules",
                "java.sql,jdk.unsupported",
                "-jar",
                JAR,
                folder.toString(),
                "--format=csv",
                "SELECT sum(d.id) AS n FROM d JOIN i ON d.id = i.id"))
        .containsExactly("n", "5");
  }

  @Test
  void plainParquetBesideThemLoadsNoneOfTheirLibraries() throws Exception {
    writeLakeTables();
    ParquetFile.of("required int64 id;").row(1).write(folder.resolve("t/k=1/part-0.parquet"));
    assertThat(java("-verbose:class", "-jar", JAR, folder.toString(), "SELECT sum(id) FROM t"))
        .anyMatch(line -> line.contains("dev.coppice.shaded.antlr"))
        .noneMatch(
            Pattern.compile("shaded\\.(delta|iceberg|avro|silent|roaring|jackson\\.databind)")
                .asPredicate());
  }

  /** Of the ids 1 to 4, they share 2 and 3. */
  private void writeLakeTables() throws IOException {
    new DeltaFolder(folder.resolve("d")).create(1, 2, 3);
    IcebergWriter iceberg = IcebergWriter.byArea(folder.resolve("i"), "format-version", "3");
    iceberg.commit(
        iceberg.vectors(iceberg.append(row(1, "x"), row(2, "x"), row(3, "x"), row(4, "x")), 0));
  }

  @Test
  void anExportOfManyPartitionsNeedsOnlyTheJarAndASmallHeap() throws Exception {
    String query =
        "SELECT id, array(named_struct('a', 'n' || id, 'b', id / 2)) AS v, id % 1000 AS k FROM range(100000)";
    String table = folder.resolve("t").toString();
    assertThat(
            java(
                "-Xmx96m",
                "--limit-modules",
                "java.sql,jdk.unsupported",
                "-jar",
                JAR,
                folder.toString(),
                query,
                "--output",
                table,
                "--partition-by=k"))
        .containsExactly("Wrote 100,000 rows in 1,000 files to " + table);
    assertThat(
            java(
                "-jar",
                JAR,
                table,
                "--format=csv",
                "SELECT v[0].a FROM t WHERE k = 7 AND id > 99000"))
        .endsWith("n99007");
  }

  @Test
  void anExportThatIsKilledLeavesNoTable() throws Exception {
    Path warehouse = Files.createDirectory(folder.resolve("warehouse"));
    Process export =
        start(
            "-jar",
            JAR,
            warehouse.toString(),
            "SELECT id, id AS k FROM range(50000)",
            "--output",
            warehouse.resolve("t").toString(),
            "--partition-by=k");
    try {
      while (export.isAlive() && files(warehouse).size() < 3) {
        Thread.sleep(20);
      }
    } finally {
      export.destroyForcibly().waitFor();
    }
    assertThat(files(warehouse)).isNotEmpty().allMatch(name -> name.matches("\\..*\\.tmp"));
    assertThat(java("-jar", JAR, warehouse.toString(), "--format=csv", "SHOW TABLES")).hasSize(1);
  }

  private static List<String> files(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).map(path -> path.getFileName().toString()).toList();
    }
  }

  @Test
  void aJvmThatDeniesUnsafeIsToldWhichFlagToChange() throws Exception {
    assumeTrue(javaVersion() >= 23, "The flag came with Java 23");
    for (String codec : List.of("GZIP", "ZSTD", "LZ4_RAW")) {
      ParquetFile.of("required int64 id;")
          .rows(100, List::of)
          .codec(codec)
          .write(folder.resolve(codec + "/part-0.parquet"));
    }
    Path client =
        Files.writeString(
            folder.resolve("Sums.java"),
            """
            public class Sums {
              public static void main(String[] url) throws Exception {
                var statement = java.sql.DriverManager.getConnection(url[0]).createStatement();
                for (String table : "zstd zstd lz4_raw gzip".split(" ")) {
                  try (var rows = statement.executeQuery("SELECT sum(id) FROM " + table)) {
                    System.out.println(rows.next() ? rows.getString(1) : "");
                  } catch (java.sql.SQLException e) {
                    System.out.println(e.getSQLState() + " " + e.getMessage());
                  }
                }
              }
            }""");
    String flag = "--sun-misc-unsafe-memory-access=deny";
    List<String> lines = java(flag, "-cp", JAR, client.toString(), "jdbc:coppice:" + folder);
    assertThat(lines.subList(0, 3))
        .allSatisfy(line -> assertThat(line).startsWith("0A000").contains(flag));
    assertThat(lines.get(3)).isEqualTo("4950");
  }

  @Test
  void theExampleInTheReadmeRuns() throws Exception {
    Matcher example =
        Pattern.compile("(?s)```java\n(.*?)```").matcher(Files.readString(Path.of("../README.md")));
    assertThat(example.find()).isTrue();
    Path source = Files.writeString(folder.resolve("Example.java"), example.group(1));
    assertThat(java("-cp", JAR, source.toString(), Warehouses.sample().toString()))
        .hasSize(4)
        .allMatch(line -> line.matches("\\w+ \\d+\\.\\d\\d"));
  }

  private static int javaVersion() throws IOException {
    return Integer.parseInt(
        Files.readString(JAVA_HOME.resolve("release"))
            .replaceFirst("(?s).*JAVA_VERSION=\"(\\d+).*", "$1"));
  }

  private Process start(String... arguments) throws IOException {
    ProcessBuilder command =
        new ProcessBuilder(
            Lists.concat(List.of(JAVA_HOME.resolve("bin/java").toString()), List.of(arguments)));
    command.environment().remove("JAVA_TOOL_OPTIONS");
    return command.redirectErrorStream(true).redirectOutput(folder.resolve(LOG).toFile()).start();
  }

  /** Runs a JVM that must succeed, and returns all that it prints. */
  private List<String> java(String... arguments) throws Exception {
    Path output = folder.resolve(LOG);
    Process process = start(arguments);
    try {
      assertThat(process.waitFor(3, TimeUnit.MINUTES)).isTrue();
    } finally {
      process.destroyForcibly();
    }
    assertThat(process.exitValue()).as(Files.readString(output)).isZero();
    // From Java 24 on, the JVM itself warns when a codec first uses sun.misc.Unsafe.
    boolean silent = javaVersion() < 24;
    return Lists.filter(
        Files.readAllLines(output), line -> silent || !line.startsWith("WARNING: "));
  }
}

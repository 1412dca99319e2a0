package dev.coppice.packaged;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.FutureTask;

/**
 * The calls and the SQL of DBeaver's generic driver, in a JVM that has nothing but the JDK. It
 * takes the jar and the sample warehouse, prints nothing, and fails with an exception.
 */
public final class DBeaverReplay {
  private static final long PATIENCE_MILLIS = 30_000;

  private DBeaverReplay() {}

  public static void main(String[] arguments) throws Exception {
    Set<Thread> threadsBefore = Thread.getAllStackTraces().keySet();
    ClassLoader loader =
        new URLClassLoader(
            new URL[] {Path.of(arguments[0]).toUri().toURL()},
            ClassLoader.getPlatformClassLoader());
    Thread.currentThread().setContextClassLoader(new ClassLoader(null) {});
    Driver driver =
        loader
            .loadClass("dev.coppice.jdbc.CoppiceDriver")
            .asSubclass(Driver.class)
            .getConstructor()
            .newInstance();
    check(driver.getPropertyInfo(null, new Properties()).length > 10, "the settings tab is filled");
    try (Connection data = connect(driver, arguments[1]);
        Connection navigator = connect(driver, arguments[1]);
        Connection editor = connect(driver, arguments[1])) {
      browse(navigator.getMetaData());
      useDataTab(data, editor);
      cancel(editor, data);
      check(openFilesUnder(Path.of(arguments[1])).isEmpty(), "no file stays open");
    }
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (!threadsBefore.contains(thread)) {
        thread.join(PATIENCE_MILLIS);
        check(!thread.isAlive(), thread.getName() + " ends");
      }
    }
  }

  private static Connection connect(Driver driver, String warehouse) throws SQLException {
    Thread thread = Thread.currentThread();
    ClassLoader foreign = thread.getContextClassLoader();
    thread.setContextClassLoader(driver.getClass().getClassLoader());
    Properties properties = new Properties();
    properties.setProperty("ApplicationName", "DBeaver");
    Connection connection = driver.connect("jdbc:coppice:" + warehouse, properties);
    thread.setContextClassLoader(foreign);
    connection.setReadOnly(false);
    connection.setAutoCommit(true);
    check(
        connection.getAutoCommit() && connection.getCatalog() == null,
        "auto-commit and no catalog");
    connection.setSchema(connection.getSchema());
    check(connection.isValid(1) && connection.getSchema().equals("main"), "a default schema");
    return connection;
  }

  private static void browse(DatabaseMetaData metaData) throws Exception {
    for (Method method : DatabaseMetaData.class.getMethods()) {
      if (method.getParameterCount() == 0 && method.invoke(metaData) instanceof ResultSet rows) {
        read(rows);
      }
    }
    check(
        metaData.supportsSchemasInDataManipulation() && read(metaData.getCatalogs()).isEmpty(),
        "schemas and no catalogs");
    List<Object> seen = new ArrayList<>();
    for (List<Object> schemaRow : read(metaData.getSchemas(null, "%"))) {
      String schema = (String) schemaRow.get(0);
      read(metaData.getFunctions(null, schema, "%"));
      read(metaData.getProcedures(null, schema, "%"));
      for (List<Object> tableRow : read(metaData.getTables(null, schema, "%", null))) {
        String table = (String) tableRow.get(2);
        seen.add(table);
        read(metaData.getColumns(null, schema, table, "%"))
            .forEach(column -> seen.add(column.get(3) + ": " + column.get(11)));
        read(metaData.getPrimaryKeys(null, schema, table));
        read(metaData.getImportedKeys(null, schema, table));
        read(metaData.getExportedKeys(null, schema, table));
        read(metaData.getIndexInfo(null, schema, table, false, true));
      }
    }
    check(
        seen.containsAll(List.of("sales", "pruning_stats", "year: partition key")),
        "the navigator shows " + seen);
  }

  private static void useDataTab(Connection data, Connection editor) throws Exception {
    String lastScan = "SELECT files_read FROM system.pruning_stats ORDER BY query_id DESC LIMIT 1";
    List<List<Object>> page = fetch(data, "SELECT x.* FROM main.sales x", 200);
    check((Long) value(editor, lastScan) <= 3, "a preview reads at most three files");
    check(
        page.equals(fetch(data, "SELECT x.* FROM main.sales x", 400).subList(0, 200)),
        "scrolling repeats the first page");
    String sorted =
        "SELECT x.* FROM main.sales x WHERE (\"year\" = 2024) AND (channel IN ('web','app')) ORDER BY channel DESC,3";
    page = fetch(data, sorted, 200);
    check(
        page.get(0).contains("web") && page.equals(fetch(data, sorted, 400).subList(0, 200)),
        "scrolling repeats a sorted page");
    check(
        fetch(data, "SELECT x.* FROM main.sales x WHERE sale_date = '2024-01-31'", 200).size() == 7,
        "a date as text");
    check(value(editor, lastScan).equals(1L), "a date as text prunes");
    check(
        value(data, "SELECT x.* FROM main.clicks x WHERE clicked_at > '2024-01-31 10:00:00.123'")
            instanceof Timestamp,
        "a timestamp as text");
    check(
        value(
                data,
                "SELECT COUNT(*) FROM (SELECT X'6162' AS b, 2 AS c) x WHERE b = 0x6162 AND c NOT = 1")
            .equals(1L),
        "binary and negation");
    check(value(data, "SELECT COUNT(*) FROM main.dates").equals(3653L), "a table's row count");
    check(
        value(
                editor,
                "SELECT COUNT(*) FROM (SELECT * FROM dates a JOIN dates b ON a.date_id = b.date_id\n) dbvrcnt")
            .equals(3653L),
        "a query's row count");
    check(
        fetch(
                    data,
                    "SELECT channel, COUNT(*) AS count_ FROM main.sales GROUP BY channel HAVING count_ > 1 ORDER BY count_ DESC",
                    200)
                .size()
            == 4,
        "the grouping panel");
    check(
        value(editor, "SELECT array(1, 2)") instanceof Array
            && value(editor, "SELECT named_struct('a', 1)").equals("{\"a\":1}"),
        "nested values");
    for (String filter : List.of("\"year\" LIKE ?", "\"year\" = ?")) {
      try (PreparedStatement distinct =
          data.prepareStatement(
              "SELECT DISTINCT \"year\" FROM main.sales WHERE " + filter + " ORDER BY 1")) {
        distinct.setString(1, "2024");
        check(
            read(distinct.executeQuery()).equals(List.of(List.of(2024))),
            "distinct values where " + filter);
      }
    }
    fetch(editor, "SET codegen = always", 200);
    check(
        fetch(
                    editor,
                    "SELECT sum(amount * quantity) FROM sales JOIN dates USING (date_id) WHERE holiday IS NOT NULL AND discount > 0.1",
                    200)
                .size()
            == 1,
        "a join with generated code");
  }

  private static void cancel(Connection editor, Connection watcher) throws Exception {
    try (Statement statement = editor.createStatement()) {
      FutureTask<String> query =
          new FutureTask<>(
              () -> {
                try {
                  return "finished: "
                      + statement.execute("SELECT max(id % 7) FROM range(1000000000000000)");
                } catch (SQLException e) {
                  return e.getSQLState();
                }
              });
      new Thread(query).start();
      while (!query.isDone()
          && value(watcher, "SELECT count(*) FROM system.queries WHERE state = 'RUNNING'")
              .equals(0L)) {
        Thread.sleep(5);
      }
      statement.cancel();
      check(query.get().equals("57014"), "the cancel button gives " + query.get());
    }
    check(value(editor, "SELECT 1").equals(1), "the editor lives on");
  }

  private static Object value(Connection connection, String sql) throws Exception {
    return fetch(connection, sql, 200).get(0).get(0);
  }

  private static List<List<Object>> fetch(Connection connection, String sql, int maxRows)
      throws Exception {
    try (Statement statement =
        connection.createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY)) {
      statement.setMaxRows(maxRows);
      List<List<Object>> rows = statement.execute(sql) ? read(statement.getResultSet()) : List.of();
      check(
          statement.getLargeUpdateCount() <= 0
              && statement.getWarnings() == null
              && !statement.getMoreResults(),
          "one result and no warning");
      return rows;
    }
  }

  private static List<List<Object>> read(ResultSet result)
      throws SQLException, IllegalAccessException, InvocationTargetException {
    try (result) {
      ResultSetMetaData columns = result.getMetaData();
      for (Method property : ResultSetMetaData.class.getDeclaredMethods()) {
        for (int column = 1;
            property.getParameterCount() == 1 && column <= columns.getColumnCount();
            column++) {
          check(property.invoke(columns, column) != null, property.getName());
        }
      }
      List<List<Object>> rows = new ArrayList<>();
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int column = 1; column <= columns.getColumnCount(); column++) {
          if (columns.getColumnType(column) == Types.INTEGER) {
            result.getLong(column);
          }
          row.add(result.getObject(column));
        }
        rows.add(row);
      }
      return rows;
    }
  }

  /** Only Linux shows a process its open files. */
  private static List<Path> openFilesUnder(Path folder) throws IOException {
    List<Path> open = new ArrayList<>();
    File[] descriptors = new File("/proc/self/fd").listFiles();
    for (File descriptor : descriptors == null ? new File[0] : descriptors) {
      Path target = descriptor.getCanonicalFile().toPath();
      if (target.startsWith(folder.toRealPath())) {
        open.add(target);
      }
    }
    return open;
  }

  private static void check(boolean holds, String expected) {
    if (!holds) {
      throw new AssertionError("Expected: " + expected);
    }
  }
}

package dev.coppice.sqlfiles;

import static java.util.stream.Collectors.joining;

import dev.coppice.testdata.parquet.ParquetFile;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes a {@code table} record as Parquet files. */
final class TextTable {
  private static final Pattern HEADING =
      Pattern.compile("table (\\S+)(?: by ([^=]+?))?((?: \\w+=\\d+)*)");
  private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+), ?(\\d+)\\)");

  /** A type in Parquet's notation, with %s for the name, and how to read a cell of it. */
  private record Type(String parquet, Function<String, Object> parser) {}

  private TextTable() {}

  static void write(SqlRecord table, Path warehouse) {
    Matcher heading = HEADING.matcher(table.heading());
    if (!heading.matches()) {
      throw new IllegalArgumentException("Bad heading: " + table.heading());
    }
    List<String> keys =
        heading.group(2) == null ? List.of() : List.of(heading.group(2).split(", *"));
    List<String> columns = cells(table.body().get(0));
    Map<Integer, Type> types = new LinkedHashMap<>();
    StringBuilder fields = new StringBuilder();
    for (int i = 0; i < columns.size(); i++) {
      String[] nameAndType = columns.get(i).split(" ", 2);
      if (nameAndType.length == 2) {
        types.put(i, type(nameAndType[1]));
        fields
            .append("optional ")
            .append(types.get(i).parquet().replace("%s", nameAndType[0]))
            .append(";");
      }
    }
    List<String> names = columns.stream().map(column -> column.split(" ", 2)[0]).toList();
    Map<String, List<List<?>>> partitions = new LinkedHashMap<>();
    if (keys.isEmpty()) {
      partitions.put("", new ArrayList<>());
    }
    for (String line : table.body().subList(1, table.body().size())) {
      List<String> cells = cells(line);
      List<Object> row = new ArrayList<>();
      types.forEach(
          (i, type) ->
              row.add(
                  cells.get(i).equals("NULL") ? null : type.parser().apply(text(cells.get(i)))));
      String folder =
          keys.stream()
              .map(key -> key + "=" + folderText(cells.get(names.indexOf(key))))
              .collect(joining("/"));
      partitions.computeIfAbsent(folder, name -> new ArrayList<>()).add(row);
    }
    partitions.forEach(
        (folder, rows) ->
            writeFiles(
                warehouse.resolve(heading.group(1)).resolve(folder),
                table.line(),
                fields.toString(),
                rows,
                heading.group(3)));
  }

  private static void writeFiles(
      Path folder, int line, String fields, List<List<?>> rows, String options) {
    int fileRows = option(options, "file_rows");
    for (int first = 0; first == 0 || first < rows.size(); first += fileRows) {
      ParquetFile.of(fields)
          .rows(rows.subList(first, Math.min(rows.size(), first + fileRows)))
          .rowGroupRows(option(options, "group_rows"))
          .pageRows(option(options, "page_rows"))
          .write(folder.resolve(String.format(Locale.ROOT, "part-%05d-%05d.parquet", line, first)));
    }
  }

  private static int option(String options, String name) {
    Matcher option = Pattern.compile(name + "=(\\d+)").matcher(options);
    return option.find() ? Integer.parseInt(option.group(1)) : 100_000;
  }

  private static List<String> cells(String line) {
    return Arrays.stream(line.split(" \\| ", -1)).map(String::strip).toList();
  }

  private static String text(String cell) {
    return cell.equals("(empty)") ? "" : cell.replace("\\n", "\n");
  }

  private static String folderText(String cell) {
    return cell.equals("NULL") ? "__HIVE_DEFAULT_PARTITION__" : text(cell);
  }

  private static Type type(String name) {
    Matcher decimal = DECIMAL.matcher(name);
    if (decimal.matches()) {
      String physical =
          Integer.parseInt(decimal.group(1)) <= 18 ? "int64" : "fixed_len_byte_array(16)";
      return new Type(
          physical + " %s (DECIMAL(" + decimal.group(1) + "," + decimal.group(2) + "))",
          BigDecimal::new);
    }
    Function<String, Object> timestamp = text -> LocalDateTime.parse(text.replace(' ', 'T'));
    return switch (name) {
      case "BOOLEAN" -> new Type("boolean %s", Boolean::valueOf);
      case "TINYINT" -> new Type("int32 %s (INTEGER(8,true))", Byte::valueOf);
      case "SMALLINT" -> new Type("int32 %s (INTEGER(16,true))", Short::valueOf);
      case "INT" -> new Type("int32 %s", Integer::valueOf);
      case "BIGINT" -> new Type("int64 %s", Long::valueOf);
      case "FLOAT" -> new Type("float %s", Float::valueOf);
      case "DOUBLE" -> new Type("double %s", Double::valueOf);
      case "STRING" -> new Type("binary %s (STRING)", text -> text);
      case "BINARY" -> new Type("binary %s", text -> text);
      case "DATE" -> new Type("int32 %s (DATE)", LocalDate::parse);
      case "TIMESTAMP" -> new Type("int64 %s (TIMESTAMP(MICROS,true))", timestamp);
      case "TIMESTAMP_NTZ" -> new Type("int64 %s (TIMESTAMP(MICROS,false))", timestamp);
      default -> throw new IllegalArgumentException("A table can't have the type " + name);
    };
  }
}

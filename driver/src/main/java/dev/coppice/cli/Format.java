package dev.coppice.cli;

import java.io.PrintWriter;
import java.util.List;

/** How rows are printed. */
enum Format {
  TABLE,
  CSV,
  JSON;

  RowPrinter printer(List<RowPrinter.Heading> headings, PrintWriter out) {
    return switch (this) {
      case TABLE -> new TablePrinter(headings, out);
      case CSV -> new CsvPrinter(headings, out);
      case JSON -> new JsonPrinter(headings, out);
    };
  }
}

package dev.coppice.planner.syntax;

import java.util.List;

/** Draws a query as it was parsed. */
public final class SyntaxText {
  private SyntaxText() {}

  public static List<String> lines(Query query) {
    throw new UnsupportedOperationException();
  }
}

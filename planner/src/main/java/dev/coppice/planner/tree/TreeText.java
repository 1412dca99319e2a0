package dev.coppice.planner.tree;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Draws any tree with {@code +-} and {@code :-}, one node a line. */
public final class TreeText {
  private TreeText() {}

  public static <N> List<String> lines(
      N root, Function<N, List<? extends N>> children, Function<N, String> label) {
    List<String> lines = new ArrayList<>();
    lines.add(label.apply(root).replace("\n", "\\n").replace("\r", "\\r"));
    List<? extends N> branches = children.apply(root);
    for (int i = 0; i < branches.size(); i++) {
      boolean last = i == branches.size() - 1;
      String prefix = last ? "+- " : ":- ";
      for (String line : lines(branches.get(i), children, label)) {
        lines.add(prefix + line);
        prefix = last ? "   " : ":  ";
      }
    }
    return lines;
  }
}

package dev.coppice.planner.analyzer;

import dev.coppice.planner.coercion.Expressions;
import dev.coppice.planner.expression.Ids;
import dev.coppice.planner.expression.Literal;
import dev.coppice.planner.syntax.Query;
import dev.coppice.storage.error.Cancellation;
import java.util.List;

/** Turns a parsed query into a plan, in one pass. */
public final class Analyzer {
  public Analyzer(
      Namespace namespace, Ids ids, Expressions expressions, Cancellation cancellation) {}

  /** Lists the functions that the analyzer itself provides, such as {@code explode}. */
  public static List<String> functionNames() {
    throw new UnsupportedOperationException();
  }

  /** Analyzes a query with a value for each of its parameters. */
  public AnalyzedQuery analyze(Query query, List<Literal> parameters) {
    throw new UnsupportedOperationException();
  }

  /** Finds the types of a query's columns and of its unbound parameters. The plan must not run. */
  public AnalyzedQuery describe(Query query, int parameterCount) {
    throw new UnsupportedOperationException();
  }

  /** Finds a view's columns. Fails if it is invalid, or would read itself once it is stored. */
  public List<ResultColumn> describe(Namespace.View view) {
    throw new UnsupportedOperationException();
  }
}

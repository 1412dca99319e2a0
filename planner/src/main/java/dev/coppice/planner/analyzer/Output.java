package dev.coppice.planner.analyzer;

import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.syntax.Position;
import dev.coppice.planner.syntax.Term;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A named value of a select list or a struct. */
record Output(String name, Expression value, ResultColumn.@Nullable Origin origin, Position at) {
  /** Returns the name that a term has without an alias, if it is a column or a field. */
  static Optional<String> ownName(Term term) {
    if (term instanceof Term.Name name) {
      return Optional.of(name.last());
    }
    return term instanceof Term.Member member ? Optional.of(member.name()) : Optional.empty();
  }

  Output withValue(Expression value) {
    return new Output(name, value, origin, at);
  }
}

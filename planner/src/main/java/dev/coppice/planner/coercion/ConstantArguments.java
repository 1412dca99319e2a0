package dev.coppice.planner.coercion;

import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.Literal;
import dev.coppice.planner.function.CallSite;
import dev.coppice.storage.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes the arguments of a call that read no column, when its definition asks for them. */
record ConstantArguments(Expressions expressions, List<Expression> arguments)
    implements CallSite.Constants {
  @Override
  public @Nullable Object valueOf(int argument, DataType type) {
    Expression value = arguments.get(argument);
    if (!(value instanceof Literal) && !(value.columns().isEmpty() && value.isDeterministic())) {
      return null;
    }
    return Literals.foldOrKeep(expressions.cast(value, type, false)) instanceof Literal literal
        ? literal.value()
        : null;
  }

  @Override
  public boolean isLiteral(int argument) {
    return arguments.get(argument) instanceof Literal;
  }
}

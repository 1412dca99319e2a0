package dev.coppice.planner.range;

import static java.util.Objects.requireNonNull;

import dev.coppice.planner.eval.Constants;
import dev.coppice.planner.expression.And;
import dev.coppice.planner.expression.Call;
import dev.coppice.planner.expression.Case;
import dev.coppice.planner.expression.Cast;
import dev.coppice.planner.expression.Coalesce;
import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Comparison;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.GetField;
import dev.coppice.planner.expression.InList;
import dev.coppice.planner.expression.IsNull;
import dev.coppice.planner.expression.Not;
import dev.coppice.planner.expression.Or;
import dev.coppice.planner.expression.Tentative;
import dev.coppice.planner.function.Body;
import dev.coppice.planner.function.ScalarFunction;
import dev.coppice.planner.function.Trait;
import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.predicate.Bounds;
import dev.coppice.storage.type.SimpleType;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns an expression into range nodes, and numbers the inputs that they read. */
final class RangeCompiler {
  private final List<Expression> inputs = new ArrayList<>();
  private final IdentityHashMap<Expression, Optional<List<Expression>>> funnels =
      new IdentityHashMap<>();

  private boolean looksForValues;

  /** What a node further up already does for all that lies below it. */
  private record Above(boolean looksUp, @Nullable Expression tried) {}

  List<Expression> inputs() {
    return inputs;
  }

  boolean looksForValues() {
    return looksForValues;
  }

  RangeNode compile(Expression expression) {
    return compile(expression, new Above(false, null));
  }

  static boolean isInput(Expression expression) {
    return expression instanceof Column
        || (expression instanceof GetField get && isInput(get.struct()));
  }

  private RangeNode compile(Expression expression, Above above) {
    if (isInput(expression)) {
      return new RangeNode.Input(numberOf(expression), expression.type());
    }
    List<Expression> funnel = funnelOf(expression).orElse(null);
    if (funnel == null) {
      return constant(expression);
    }
    if (funnel.isEmpty() || expression.mayBeHuge()) {
      return operation(expression, above);
    }
    Expression input = funnel.get(0);
    boolean looksUp =
        !above.looksUp()
            && expression.type() == SimpleType.BOOLEAN
            && !input.type().isNested()
            && PassingValues.isWorthLooking(expression);
    Expression part = partToTry(funnel.subList(0, funnel.size() - 1));
    boolean tries = part != null && !part.equals(above.tried()) && isLoose(expression, part);
    Above below = new Above(above.looksUp() || looksUp, tries ? part : above.tried());
    RangeNode node = operation(expression, below);
    if (tries) {
      node = new FewValues(expression, node, requireNonNull(part), compile(part, below));
    }
    looksForValues |= looksUp;
    return looksUp ? new PassingValues(expression, node, input, numberOf(input)) : node;
  }

  private RangeNode operation(Expression expression, Above above) {
    if (expression instanceof InList list) {
      return compile(Membership.test(list), new Above(true, above.tried()));
    }
    List<RangeNode> operands = Lists.map(expression.children(), child -> compile(child, above));
    ScalarFunction function = functionOf(expression);
    if (function != null && function.body() == Body.IDENTITY && operands.size() == 1) {
      return operands.get(0);
    } else if (function != null
        && !function.has(Trait.NON_DETERMINISTIC)
        && !(function.has(Trait.TAKES_A_SIZE) && expression.mayBeHuge())) {
      return new CallRange(function, operands);
    } else if (expression instanceof Comparison comparison) {
      return new LogicRanges.Compared(comparison.operator(), operands.get(0), operands.get(1));
    } else if (expression instanceof And || expression instanceof Or) {
      return new LogicRanges.Junction(expression instanceof Or, operands);
    } else if (expression instanceof Not) {
      return new LogicRanges.Negated(operands.get(0));
    } else if (expression instanceof IsNull) {
      return new LogicRanges.NullTest(operands.get(0));
    } else if (expression instanceof Tentative) {
      return new LogicRanges.TrueOnError(operands.get(0));
    } else if (expression instanceof Case) {
      return new LogicRanges.Branches(operands);
    } else if (expression instanceof Coalesce) {
      return new LogicRanges.FirstValue(operands);
    }
    return unknown(expression);
  }

  static @Nullable ScalarFunction functionOf(Expression expression) {
    return expression instanceof Call call
        ? call.function()
        : expression instanceof Cast cast ? cast.function() : null;
  }

  private static RangeNode constant(Expression expression) {
    return Constants.valueOf(expression)
        .<RangeNode>map(
            literal ->
                new RangeNode.Known(Outcomes.within(Bounds.of(literal.value()), literal.type())))
        .orElseGet(() -> unknown(expression));
  }

  private static RangeNode unknown(Expression expression) {
    return new RangeNode.Known(Outcomes.anything(expression.type(), expression.canThrow()));
  }

  private int numberOf(Expression input) {
    if (!inputs.contains(input)) {
      inputs.add(input);
    }
    return inputs.indexOf(input);
  }

  /**
   * Lists, from the inside out, the parts that each alone decide an expression's value. For {@code
   * year(date(t)) + month(date(t))} they are {@code t}, {@code date(t)} and the whole. An
   * expression of several inputs has none, and a constant has no list.
   */
  private Optional<List<Expression>> funnelOf(Expression expression) {
    Optional<List<Expression>> funnel = funnels.get(expression);
    if (funnel == null) {
      funnel = findFunnel(expression);
      funnels.put(expression, funnel);
    }
    return funnel;
  }

  private Optional<List<Expression>> findFunnel(Expression expression) {
    if (isInput(expression)) {
      return Optional.of(List.of(expression));
    }
    if (expression instanceof Call call && call.has(Trait.NON_DETERMINISTIC)) {
      return Optional.of(List.of());
    }
    return expression.children().stream()
        .flatMap(child -> funnelOf(child).stream())
        .reduce(RangeCompiler::sharedStart)
        .map(shared -> shared.isEmpty() ? shared : Lists.append(shared, expression));
  }

  private static List<Expression> sharedStart(List<Expression> one, List<Expression> other) {
    int length = 0;
    while (length < Math.min(one.size(), other.size())
        && one.get(length).equals(other.get(length))) {
      length++;
    }
    return one.subList(0, length);
  }

  /** Prefers a date, as a range of timestamps or of epoch seconds still has few days. */
  private static @Nullable Expression partToTry(List<Expression> parts) {
    Expression input = parts.get(0);
    return parts.stream()
        .filter(part -> part.type() == SimpleType.DATE)
        .findFirst()
        .orElse(input.type().isIntegral() ? input : null);
  }

  /** Whether rules may give more outcomes than there are, on the way up from a part. */
  private boolean isLoose(Expression expression, Expression part) {
    if (expression.equals(part) || funnelOf(expression).isEmpty()) {
      return false;
    }
    ScalarFunction function = functionOf(expression);
    List<Expression> varying =
        Lists.filter(expression.children(), child -> funnelOf(child).isPresent());
    return (function != null
            && function.body() != Body.IDENTITY
            && (!function.rangeRule().isTight() || varying.size() > 1))
        || Lists.any(varying, child -> isLoose(child, part));
  }
}

package dev.coppice.planner.function;

import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.error.SqlState;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.SimpleType;
import dev.coppice.storage.vector.VectorBuilder;
import java.time.DateTimeException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A function bound to the types of its arguments. Two are equal when they compute the same thing.
 * Operators are named by their signs, such as {@code +} and {@code ||}; the test behind {@code a
 * LIKE b} is {@code like}.
 *
 * @param settings the constant arguments and the time zone that the body was made for
 */
public record ScalarFunction(
    String name,
    List<DataType> parameterTypes,
    DataType returnType,
    List<?> settings,
    Set<Trait> traits,
    RangeRule rangeRule,
    Body body) {
  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  public static CoppiceException divisionByZero() {
    return SqlState.DIVISION_BY_ZERO.error("Division by zero. Use try_divide to get NULL instead");
  }

  /** Turns the JDK's complaints about a value into errors for the user, and returns the rest. */
  public RuntimeException explain(RuntimeException thrown) {
    if (thrown instanceof ArithmeticException) {
      boolean isTime = returnType == SimpleType.DATE || returnType.isTimestamp();
      return (isTime ? SqlState.DATETIME_OVERFLOW : SqlState.OUT_OF_RANGE)
          .error("Overflow: the result of %s is out of range for %s", name, returnType)
          .causedBy(thrown);
    }
    if (thrown instanceof DateTimeException) {
      return SqlState.BAD_DATETIME.error("%s: %s", name, thrown.getMessage()).causedBy(thrown);
    }
    return thrown;
  }

  /** Returns the same function, giving NULL wherever this one blames its arguments. */
  public ScalarFunction orNull() {
    if (!has(Trait.MAY_FAIL)) {
      return this;
    }
    Body lenient =
        body instanceof Body.Exact fast
            ? new Body.Exact(
                fast.formula(), fast.leftFactor(), fast.rightFactor(), fast.limit(), this::tryWrite)
            : this::tryWrite;
    Set<Trait> rest = EnumSet.copyOf(traits);
    rest.remove(Trait.MAY_FAIL);
    // One term alone may overflow, and be NULL, where the sum does not.
    rest.remove(Trait.ADDITIVE);
    return new ScalarFunction(name, parameterTypes, returnType, settings, rest, rangeRule, lenient);
  }

  /** Returns the same function, computed in another way. */
  public ScalarFunction withBody(Body other) {
    return new ScalarFunction(name, parameterTypes, returnType, settings, traits, rangeRule, other);
  }

  private void tryWrite(Row row, VectorBuilder out) {
    try {
      body.write(row, out);
    } catch (RuntimeException e) {
      if (!(explain(e) instanceof CoppiceException error && error.state().isDataError())) {
        throw e;
      }
      out.appendNull();
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ScalarFunction function
        && name.equals(function.name)
        && parameterTypes.equals(function.parameterTypes)
        && returnType.equals(function.returnType)
        && settings.equals(function.settings);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}

package dev.coppice.storage.type;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Single values, for literals, bounds and partition keys. The class of a value follows its {@link
 * Layout}: {@code Long} (booleans and unscaled decimals too), {@code BigInteger} for only those
 * decimals that overflow a long, {@code Double}, {@link Bytes}, and {@code List} for arrays, maps
 * and structs.
 */
public final class Boxed {
  private Boxed() {}

  /** Boxes the digits of a decimal. */
  public static Object unscaled(BigInteger digits) {
    return digits.bitLength() < Long.SIZE ? Long.valueOf(digits.longValue()) : digits;
  }

  /** Boxes the digits of a decimal from its two halves. */
  public static Object unscaled(long high, long low) {
    if (high == low >> 63) {
      return low;
    }
    return new BigInteger(ByteBuffer.allocate(16).putLong(high).putLong(low).array());
  }

  /** Orders two values of one type as SQL does, with NULL first. */
  public static int compare(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return Boolean.compare(left != null, right != null);
    }
    if (left instanceof Long a && right instanceof Long b) {
      return Long.compare(a, b);
    }
    if (left instanceof Double a) {
      return compareDoubles(a, (Double) right);
    }
    if (left instanceof Bytes a) {
      return a.compareTo((Bytes) right);
    }
    if (left instanceof List<?> a) {
      return Arrays.compare(a.toArray(), ((List<?>) right).toArray(), Boxed::compare);
    }
    return toBigInteger(left).compareTo(toBigInteger(right));
  }

  /** NaN equals NaN and is the greatest; the two zeros are equal. */
  public static int compareDoubles(double left, double right) {
    return left == right ? 0 : Double.compare(left, right);
  }

  public static BigInteger toBigInteger(Object unscaled) {
    return unscaled instanceof Long small ? BigInteger.valueOf(small) : (BigInteger) unscaled;
  }
}

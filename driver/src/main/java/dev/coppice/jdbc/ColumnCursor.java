package dev.coppice.jdbc;

import static java.util.Objects.requireNonNull;

import dev.coppice.planner.analyzer.ResultColumn;
import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.type.Bytes;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.DecimalType;
import dev.coppice.storage.vector.BytesVector;
import dev.coppice.storage.vector.ConstantVector;
import dev.coppice.storage.vector.DictionaryVector;
import dev.coppice.storage.vector.DoubleVector;
import dev.coppice.storage.vector.FlatVector;
import dev.coppice.storage.vector.LongVector;
import dev.coppice.storage.vector.Vector;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One column of the current batch. It holds the vector's arrays, so that the common getters make no
 * virtual call; every other conversion goes through {@link Conversions}.
 */
final class ColumnCursor {
  private static final int MAX_REMEMBERED_ENTRIES = 4096;

  /** Up to these, an unscaled decimal and its power of ten are exact as doubles. */
  private static final long MAX_EXACT_DOUBLE = 1L << 53;

  private static final int MAX_EXACT_POWER = 22;

  private static final long[] NO_LONGS = {};
  private static final double[] NO_DOUBLES = {};
  private static final Object[] NO_OBJECTS = {};
  private static final FlatVector NO_VALUES = new LongVector(0, NO_LONGS, null);

  private final String label;
  private final DataType type;
  private final JdbcType kind;
  private final ZoneId zone;
  private final int maxFieldSize;
  private final boolean whole;
  private final int scale;
  private final double powerOfTen;

  private FlatVector values = NO_VALUES;
  private int @Nullable [] ids;
  private boolean constant;
  private boolean @Nullable [] nulls;
  private long[] longs = NO_LONGS;
  private double[] doubles = NO_DOUBLES;

  /** The strings or decimals already made of a constant or of a dictionary's entries. */
  private @Nullable Object[] made = NO_OBJECTS;

  private @Nullable FastClock clock;

  ColumnCursor(ResultColumn column, ZoneId zone, int maxFieldSize) {
    label = column.label();
    type = column.type();
    kind = JdbcType.of(type);
    this.zone = zone;
    this.maxFieldSize = maxFieldSize == 0 ? Integer.MAX_VALUE : maxFieldSize;
    whole = type.isIntegral() || kind == JdbcType.BOOLEAN;
    scale = type instanceof DecimalType decimal ? decimal.scale() : 0;
    powerOfTen = Math.pow(10, scale);
  }

  void load(Vector vector) {
    FlatVector flat = vector.flat();
    int[] newIds = vector instanceof DictionaryVector dictionary ? dictionary.ids() : null;
    if (flat != values || newIds == null || ids == null) {
      boolean repeats = flat != vector && flat.size() <= MAX_REMEMBERED_ENTRIES;
      made =
          repeats && (kind == JdbcType.STRING || kind == JdbcType.DECIMAL)
              ? new Object[flat.size()]
              : NO_OBJECTS;
    }
    values = flat;
    ids = newIds;
    constant = vector instanceof ConstantVector;
    nulls = flat.nulls();
    longs = flat instanceof LongVector integers ? integers.values() : NO_LONGS;
    doubles = flat instanceof DoubleVector floats ? floats.values() : NO_DOUBLES;
  }

  /** Returns where a row's value is, for the other methods, or -1 if it is NULL. */
  int position(int row) {
    int position = ids != null ? ids[row] : constant ? 0 : row;
    return nulls != null && nulls[position] ? -1 : position;
  }

  Object getObject(int position) throws SQLException {
    return switch (kind) {
      case BOOLEAN -> Boolean.valueOf(longs[position] != 0);
      case TINYINT, SMALLINT, INT -> Integer.valueOf((int) longs[position]);
      case BIGINT -> Long.valueOf(longs[position]);
      case FLOAT -> Float.valueOf((float) doubles[position]);
      case DOUBLE -> Double.valueOf(doubles[position]);
      case STRING, DECIMAL -> position < made.length ? remembered(position) : make(position);
      case DATE, TIMESTAMP, TIMESTAMP_NTZ -> getTemporal(position);
      default -> convert(position, Conversions::toObject);
    };
  }

  private Object remembered(int position) {
    Object value = made[position];
    if (value == null) {
      value = make(position);
      made[position] = value;
    }
    return value;
  }

  private Object make(int position) {
    if (values instanceof BytesVector text) {
      return new String(
          text.data(), text.starts()[position], length(text, position), StandardCharsets.UTF_8);
    }
    return longs != NO_LONGS
        ? BigDecimal.valueOf(longs[position], scale)
        : ((DecimalType) type).toBigDecimal(requireNonNull(values.getBoxed(position)));
  }

  /** Cuts a value to the statement's limit, and text between characters. */
  private int length(BytesVector bytes, int position) {
    int length = bytes.lengths()[position];
    if (length <= maxFieldSize) {
      return length;
    }
    int cut = maxFieldSize;
    while (kind == JdbcType.STRING
        && cut > 0
        && (bytes.data()[bytes.starts()[position] + cut] & 0xC0) == 0x80) {
      cut--;
    }
    return cut;
  }

  private Object getTemporal(int position) throws SQLException {
    if (clock == null) {
      clock = new FastClock();
    }
    long value = longs[position];
    Object common =
        kind == JdbcType.DATE
            ? clock.date(value)
            : kind == JdbcType.TIMESTAMP ? FastClock.instant(value) : clock.reading(value);
    return common != null ? common : convert(position, Conversions::toObject);
  }

  String getString(int position) throws SQLException {
    return kind == JdbcType.STRING
        ? (String) getObject(position)
        : convert(position, Conversions::toText);
  }

  BigDecimal getBigDecimal(int position) throws SQLException {
    return kind == JdbcType.DECIMAL
        ? (BigDecimal) getObject(position)
        : convert(position, Conversions::toBigDecimal);
  }

  boolean getBoolean(int position) throws SQLException {
    return (whole || kind.isNumeric())
        ? getDouble(position) != 0
        : convert(position, Conversions::toBoolean);
  }

  long getWhole(int position, int bits) throws SQLException {
    long value;
    if (whole) {
      value = longs[position];
    } else if (kind == JdbcType.DECIMAL
        && longs != NO_LONGS
        && scale <= DecimalType.MAX_LONG_PRECISION) {
      value = longs[position] / (long) powerOfTen;
    } else if (doubles != NO_DOUBLES && Math.abs(doubles[position]) < 0x1p63) {
      value = (long) doubles[position];
    } else {
      return convertToWhole(position, bits);
    }
    long signAndAbove = value >> (bits - 1);
    return (signAndAbove == 0 || signAndAbove == -1) ? value : convertToWhole(position, bits);
  }

  private long convertToWhole(int position, int bits) throws SQLException {
    return convert(position, value -> value.toWhole(bits));
  }

  float getFloat(int position) throws SQLException {
    float value = (float) getDouble(position);
    return Float.isInfinite(value) ? convert(position, Conversions::toFloat) : value;
  }

  double getDouble(int position) throws SQLException {
    if (doubles != NO_DOUBLES) {
      return doubles[position];
    }
    if (longs != NO_LONGS && (whole || kind == JdbcType.DECIMAL) && scale <= MAX_EXACT_POWER) {
      long digits = longs[position];
      if (whole || (-MAX_EXACT_DOUBLE <= digits && digits <= MAX_EXACT_DOUBLE)) {
        return digits / powerOfTen;
      }
    }
    return convert(position, Conversions::toDouble);
  }

  <T> T convert(int position, Function<Conversions, T> conversion) throws SQLException {
    try {
      Object boxed = requireNonNull(values.getBoxed(position));
      if (boxed instanceof Bytes bytes && bytes.array().length > maxFieldSize) {
        boxed = new Bytes(Arrays.copyOf(bytes.array(), length((BytesVector) values, position)));
      }
      return conversion.apply(new Conversions(boxed, type, zone));
    } catch (CoppiceException e) {
      throw Errors.of(e.state(), "%s, in column %s", e.getMessage(), label);
    } catch (RuntimeException | StackOverflowError e) {
      throw Errors.translate(e);
    }
  }
}

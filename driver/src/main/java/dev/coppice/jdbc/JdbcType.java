package dev.coppice.jdbc;

import dev.coppice.storage.error.SqlState;
import dev.coppice.storage.type.ArrayType;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.DecimalType;
import dev.coppice.storage.type.MapType;
import dev.coppice.storage.type.SimpleType;
import dev.coppice.storage.type.StructType;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.Arrays;

/**
 * How each SQL type appears to JDBC. Columns and {@code getTypeInfo} agree by both reading this.
 */
enum JdbcType {
  VOID(Types.NULL, Object.class, 0),
  BOOLEAN(Types.BOOLEAN, Boolean.class, 1),
  TINYINT(Types.TINYINT, Integer.class, 3),
  SMALLINT(Types.SMALLINT, Integer.class, 5),
  INT(Types.INTEGER, Integer.class, 10),
  BIGINT(Types.BIGINT, Long.class, 19),
  FLOAT(Types.REAL, Float.class, 9),
  DOUBLE(Types.DOUBLE, Double.class, 17),
  DECIMAL(Types.DECIMAL, BigDecimal.class, DecimalType.MAX_PRECISION),
  STRING(Types.VARCHAR, String.class, Integer.MAX_VALUE),
  BINARY(Types.VARBINARY, byte[].class, Integer.MAX_VALUE),
  DATE(Types.DATE, Date.class, 10),
  TIME(Types.TIME, Time.class, 15),
  TIMESTAMP(Types.TIMESTAMP, Timestamp.class, 26),
  TIMESTAMP_NTZ(Types.TIMESTAMP, Timestamp.class, 26),
  ARRAY(Types.ARRAY, Array.class, 0),
  // These come as text: tools show no field names for a java.sql.Struct.
  MAP(Types.OTHER, String.class, 0),
  STRUCT(Types.OTHER, String.class, 0),
  INTERVAL(Types.OTHER, String.class, 0);

  private static final int FRACTION_DIGITS = 6;
  private static final int TEXT_DISPLAY_SIZE = 255;

  private final int code;
  private final Class<?> javaClass;
  private final int maxPrecision;

  JdbcType(int code, Class<?> javaClass, int maxPrecision) {
    this.code = code;
    this.javaClass = javaClass;
    this.maxPrecision = maxPrecision;
  }

  static JdbcType of(DataType type) {
    if (type instanceof SimpleType simple) {
      return valueOf(simple.name());
    }
    if (type instanceof DecimalType) {
      return DECIMAL;
    }
    if (type instanceof ArrayType) {
      return ARRAY;
    }
    if (type instanceof MapType) {
      return MAP;
    }
    return type instanceof StructType ? STRUCT : INTERVAL;
  }

  /** Finds the type that a {@link Types} code asks for. */
  static JdbcType of(int code) {
    return switch (code) {
      case Types.BIT -> BOOLEAN;
      case Types.FLOAT -> DOUBLE;
      case Types.NUMERIC -> DECIMAL;
      case Types.CHAR,
          Types.NCHAR,
          Types.NVARCHAR,
          Types.LONGVARCHAR,
          Types.LONGNVARCHAR,
          Types.CLOB,
          Types.NCLOB ->
          STRING;
      case Types.BINARY, Types.LONGVARBINARY, Types.BLOB -> BINARY;
      case Types.TIMESTAMP_WITH_TIMEZONE -> TIMESTAMP;
      default ->
          Arrays.stream(values())
              .filter(type -> type.code == code)
              .findFirst()
              .orElseThrow(() -> SqlState.UNSUPPORTED.error("JDBC type %d is not supported", code));
    };
  }

  /** Finds a type by our name for it or by JDBC's. */
  static JdbcType parse(String name) {
    for (JdbcType type : values()) {
      if (type.name().equalsIgnoreCase(name)) {
        return type;
      }
    }
    for (JDBCType type : JDBCType.values()) {
      if (type.name().equalsIgnoreCase(name)) {
        return of(type.getVendorTypeNumber());
      }
    }
    throw SqlState.UNKNOWN_OBJECT.error("There is no type %s", name);
  }

  /** A decimal's digits are reported apart from its name; other types are spelt in full. */
  static String name(DataType type) {
    return type instanceof DecimalType ? DECIMAL.name() : type.toString();
  }

  static int precision(DataType type) {
    return type instanceof DecimalType decimal ? decimal.precision() : of(type).maxPrecision;
  }

  static int scale(DataType type) {
    return type instanceof DecimalType decimal ? decimal.scale() : of(type).maxScale();
  }

  static int displaySize(DataType type) {
    return switch (of(type)) {
      case VOID, BOOLEAN -> "false".length();
      case TINYINT, SMALLINT, INT, BIGINT -> precision(type) + "-".length();
      case DECIMAL -> precision(type) + "-0.".length();
      case FLOAT, DOUBLE -> precision(type) + "-.E-308".length();
      case DATE, TIME, TIMESTAMP, TIMESTAMP_NTZ -> precision(type);
      default -> TEXT_DISPLAY_SIZE;
    };
  }

  int code() {
    return code;
  }

  Class<?> javaClass() {
    return javaClass;
  }

  int maxPrecision() {
    return maxPrecision;
  }

  int maxScale() {
    return switch (this) {
      case DECIMAL -> maxPrecision;
      case TIME, TIMESTAMP, TIMESTAMP_NTZ -> FRACTION_DIGITS;
      default -> 0;
    };
  }

  boolean isNumeric() {
    return Number.class.isAssignableFrom(javaClass);
  }
}

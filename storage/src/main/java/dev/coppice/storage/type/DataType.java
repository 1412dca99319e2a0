package dev.coppice.storage.type;

/** A SQL type. Its {@code toString} is its name in SQL, such as {@code DECIMAL(12,2)}. */
public sealed interface DataType
    permits SimpleType, DecimalType, IntervalType, ArrayType, MapType, StructType {
  Layout layout();

  default boolean isIntegral() {
    return this == SimpleType.TINYINT
        || this == SimpleType.SMALLINT
        || this == SimpleType.INT
        || this == SimpleType.BIGINT;
  }

  default boolean isFloating() {
    return this == SimpleType.FLOAT || this == SimpleType.DOUBLE;
  }

  default boolean isNumeric() {
    return isIntegral() || isFloating() || this instanceof DecimalType;
  }

  default boolean isTimestamp() {
    return this == SimpleType.TIMESTAMP || this == SimpleType.TIMESTAMP_NTZ;
  }

  default boolean isNested() {
    return layout() == Layout.ARRAY || layout() == Layout.STRUCT;
  }
}

package dev.coppice.cluster.spark;

import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.type.ArrayType;
import dev.coppice.storage.type.DecimalType;
import dev.coppice.storage.type.Field;
import dev.coppice.storage.type.IntervalType;
import dev.coppice.storage.type.MapType;
import dev.coppice.storage.type.SimpleType;
import dev.coppice.storage.type.StructType;
import java.util.List;
import org.apache.spark.connect.proto.DataType;
import org.apache.spark.sql.connect.common.DataTypeProtoConverter;

/** Coppice's types as Spark's. */
final class SparkTypes {
  private SparkTypes() {}

  /** Struct fields are named by position, since ours may repeat, or differ only in case. */
  static DataType of(dev.coppice.storage.type.DataType type) {
    return convert(type, false);
  }

  static String fieldName(int position) {
    return "f" + position;
  }

  /** Describes columns under their own names. As JSON, no name can be taken for SQL. */
  static String schemaJson(List<Field> columns) {
    return DataTypeProtoConverter.toCatalystType(convert(new StructType(columns), true)).json();
  }

  static CoppiceException noTime() {
    return Refusals.of("a value of type TIME", "Spark doesn't support that type");
  }

  private static DataType convert(dev.coppice.storage.type.DataType type, boolean keepNames) {
    DataType.Builder spark = DataType.newBuilder();
    if (type instanceof DecimalType decimal) {
      spark.getDecimalBuilder().setPrecision(decimal.precision()).setScale(decimal.scale());
    } else if (type instanceof IntervalType span && span.countsMonths()) {
      spark
          .getYearMonthIntervalBuilder()
          .setStartField(unit(span.first()))
          .setEndField(unit(span.last()));
    } else if (type instanceof IntervalType span) {
      spark
          .getDayTimeIntervalBuilder()
          .setStartField(unit(span.first()))
          .setEndField(unit(span.last()));
    } else if (type instanceof ArrayType array) {
      spark
          .getArrayBuilder()
          .setElementType(convert(array.element(), keepNames))
          .setContainsNull(true);
    } else if (type instanceof MapType map) {
      spark
          .getMapBuilder()
          .setKeyType(convert(map.key(), keepNames))
          .setValueType(convert(map.value(), keepNames))
          .setValueContainsNull(true);
    } else if (type instanceof StructType struct) {
      DataType.Struct.Builder fields = spark.getStructBuilder();
      for (Field field : struct.fields()) {
        String name = keepNames ? field.name() : fieldName(fields.getFieldsCount());
        fields
            .addFieldsBuilder()
            .setName(name)
            .setDataType(convert(field.type(), keepNames))
            .setNullable(true);
      }
    } else {
      return simple((SimpleType) type, spark).build();
    }
    return spark.build();
  }

  private static int unit(IntervalType.Unit unit) {
    return switch (unit) {
      case YEAR, DAY -> 0;
      case MONTH, HOUR -> 1;
      case MINUTE -> 2;
      case SECOND -> 3;
    };
  }

  private static DataType.Builder simple(SimpleType type, DataType.Builder spark) {
    return switch (type) {
      case VOID -> spark.setNull(DataType.NULL.getDefaultInstance());
      case BOOLEAN -> spark.setBoolean(DataType.Boolean.getDefaultInstance());
      case TINYINT -> spark.setByte(DataType.Byte.getDefaultInstance());
      case SMALLINT -> spark.setShort(DataType.Short.getDefaultInstance());
      case INT -> spark.setInteger(DataType.Integer.getDefaultInstance());
      case BIGINT -> spark.setLong(DataType.Long.getDefaultInstance());
      case FLOAT -> spark.setFloat(DataType.Float.getDefaultInstance());
      case DOUBLE -> spark.setDouble(DataType.Double.getDefaultInstance());
      case STRING -> spark.setString(DataType.String.getDefaultInstance());
      case BINARY -> spark.setBinary(DataType.Binary.getDefaultInstance());
      case DATE -> spark.setDate(DataType.Date.getDefaultInstance());
      case TIMESTAMP -> spark.setTimestamp(DataType.Timestamp.getDefaultInstance());
      case TIMESTAMP_NTZ -> spark.setTimestampNtz(DataType.TimestampNTZ.getDefaultInstance());
      case TIME -> throw noTime();
    };
  }
}

package dev.coppice.jdbc;

import dev.coppice.storage.error.SqlState;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.SimpleType;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.List;

/** The types that a statement's parameters are compared with or converted to. */
public final class CoppiceParameterMetaData extends SelfWrapper implements ParameterMetaData {
  private final List<DataType> types;

  CoppiceParameterMetaData(List<DataType> types) {
    this.types = types;
  }

  static void checkIndex(int index, int count) throws SQLException {
    if (index < 1 || index > count) {
      throw Errors.of(
          SqlState.BAD_COLUMN_INDEX,
          "There is no parameter %d: the statement has %d",
          index,
          count);
    }
  }

  /** Where nothing tells the type, text is the best offer: it converts to any other. */
  private DataType type(int index) throws SQLException {
    checkIndex(index, types.size());
    DataType type = types.get(index - 1);
    return type == SimpleType.VOID ? SimpleType.STRING : type;
  }

  @Override
  public int getParameterCount() {
    return types.size();
  }

  @Override
  public int isNullable(int index) throws SQLException {
    checkIndex(index, types.size());
    return parameterNullable;
  }

  @Override
  public int getParameterMode(int index) throws SQLException {
    checkIndex(index, types.size());
    return parameterModeIn;
  }

  @Override
  public boolean isSigned(int index) throws SQLException {
    return type(index).isNumeric();
  }

  @Override
  public int getPrecision(int index) throws SQLException {
    return JdbcType.precision(type(index));
  }

  @Override
  public int getScale(int index) throws SQLException {
    return JdbcType.scale(type(index));
  }

  @Override
  public int getParameterType(int index) throws SQLException {
    return JdbcType.of(type(index)).code();
  }

  @Override
  public String getParameterTypeName(int index) throws SQLException {
    return JdbcType.name(type(index));
  }

  @Override
  public String getParameterClassName(int index) throws SQLException {
    return JdbcType.of(type(index)).javaClass().getName();
  }
}

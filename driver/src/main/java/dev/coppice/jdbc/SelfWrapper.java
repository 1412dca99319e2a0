package dev.coppice.jdbc;

import dev.coppice.storage.error.SqlState;
import java.sql.SQLException;
import java.sql.Wrapper;
import org.jspecify.annotations.Nullable;

/** A JDBC object that wraps nothing but itself. */
abstract class SelfWrapper implements Wrapper {
  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    if (!isWrapperFor(type)) {
      throw Errors.of(SqlState.BAD_ARGUMENT, "%s is no %s", getClass().getSimpleName(), type);
    }
    return type.cast(this);
  }

  @Override
  public boolean isWrapperFor(@Nullable Class<?> type) {
    return type != null && type.isInstance(this);
  }
}

package dev.coppice.jdbc;

import dev.coppice.engine.Argument;
import dev.coppice.engine.Command;
import dev.coppice.engine.Session;
import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.error.SqlState;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement that is parsed once. Each execution binds its parameters before planning, so they
 * prune just as literals do.
 */
public final class CoppicePreparedStatement extends BoundStatement {
  private final Command command;
  private final @Nullable Argument[] arguments;

  CoppicePreparedStatement(CoppiceConnection connection, Command command) {
    super(connection);
    this.command = command;
    arguments = new Argument[command.parameterCount()];
  }

  @Override
  void bind(int index, Errors.Work<Argument> value) throws SQLException {
    checkOpen();
    CoppiceParameterMetaData.checkIndex(index, arguments.length);
    arguments[index - 1] = Errors.guard(value);
  }

  private List<Argument> beginWithArguments() throws SQLException {
    begin();
    int unset = Arrays.asList(arguments).indexOf(null);
    if (unset >= 0) {
      throw Errors.of(SqlState.BAD_PARAMETER, "Parameter %d has no value", unset + 1);
    }
    return boundOrNull();
  }

  private List<Argument> boundOrNull() {
    return Lists.map(
        Arrays.asList(arguments), argument -> argument == null ? Argument.NULL : argument);
  }

  @Override
  Command beginWith(String sql) throws SQLException {
    throw Errors.of(SqlState.BAD_CURSOR_STATE, "A prepared statement can't run other SQL");
  }

  @Override
  public boolean execute() throws SQLException {
    return run(command, beginWithArguments()) != null;
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    return query(command, beginWithArguments());
  }

  @Override
  public int executeUpdate() throws SQLException {
    return update(command, beginWithArguments());
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return executeUpdate();
  }

  @Override
  public void addBatch() throws SQLException {
    throw noBatches();
  }

  @Override
  public void clearParameters() throws SQLException {
    checkOpen();
    Arrays.fill(arguments, null);
  }

  /** Describes the result without running the query. Unset parameters count as NULL. */
  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    Session session = session();
    return command.returnsRows()
        ? new CoppiceResultSetMetaData(Errors.guard(() -> session.describe(command, boundOrNull())))
        : null;
  }

  @Override
  public ParameterMetaData getParameterMetaData() throws SQLException {
    return new CoppiceParameterMetaData(Errors.guard(() -> session().parameterTypes(command)));
  }
}

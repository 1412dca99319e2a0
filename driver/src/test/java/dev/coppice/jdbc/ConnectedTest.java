package dev.coppice.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.testing.Warehouses;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a connection to the sample warehouse. */
abstract class ConnectedTest {
  Connection connection;

  @BeforeEach
  void connect() throws SQLException {
    connection = DriverManager.getConnection(Warehouses.sampleUrl());
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  List<String> rows(String sql) throws SQLException {
    return Warehouses.rows(connection, sql);
  }

  /** Runs a query, and moves to its first row. */
  ResultSet firstRow(String sql) throws SQLException {
    ResultSet rows = connection.createStatement().executeQuery(sql);
    assertThat(rows.next()).isTrue();
    return rows;
  }

  long lastScan(String counter) throws SQLException {
    return firstRow(
            "SELECT " + counter + " FROM system.pruning_stats WHERE query_id = last_query_id()")
        .getLong(1);
  }

  static void assertFails(String state, String mention, ThrowingCallable call) {
    assertThatThrownBy(call)
        .hasMessageContaining(mention)
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).startsWith(state));
  }
}

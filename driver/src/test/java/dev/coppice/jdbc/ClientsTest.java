package dev.coppice.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jooq.impl.DSL.count;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.name;
import static org.jooq.impl.DSL.table;

import com.zaxxer.hikari.HikariDataSource;
import dev.coppice.testing.Warehouses;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import schemacrawler.schema.Catalog;
import schemacrawler.schema.Table;
import schemacrawler.schemacrawler.LoadOptionsBuilder;
import schemacrawler.schemacrawler.SchemaCrawlerOptionsBuilder;
import schemacrawler.schemacrawler.SchemaInfoLevelBuilder;
import schemacrawler.tools.utility.SchemaCrawlerUtility;
import sqlline.SqlLine;
import us.fatehi.utility.datasource.DatabaseConnectionSources;

/** Real JDBC clients at work on the sample warehouse. */
final class ClientsTest extends ConnectedTest {
  @Test
  void sqllineRunsAScript(@TempDir Path folder) throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("script.sql"),
            """
        !tables
        !columns sales
        !dbinfo
        SELECT year, count(*) AS n FROM sales WHERE year = 2024 GROUP BY year;
        """);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    SqlLine sqlline = new SqlLine();
    sqlline.setOutputStream(out);
    sqlline.setErrorStream(out);
    String[] arguments = {
      "-u",
      Warehouses.sampleUrl(),
      "-n",
      "",
      "-p",
      "",
      "--outputformat=csv",
      "--historyFile=" + folder.resolve("history"),
      "--run=" + script
    };
    SqlLine.Status status = sqlline.begin(arguments, InputStream.nullInputStream(), false);
    assertThat(out.toString(StandardCharsets.UTF_8))
        .contains("'pruning_stats','VIEW'", "'partition key'", "'2024','2562'")
        .doesNotContain("Error");
    assertThat(status).isEqualTo(SqlLine.Status.OK);
  }

  @Test
  void hikariReusesItsConnection() throws SQLException {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(Warehouses.sampleUrl());
      pool.setMaximumPoolSize(1);
      pool.setAutoCommit(false);
      pool.setSchema("main");
      Set<Connection> physical = new HashSet<>();
      for (int i = 0; i < 3; i++) {
        try (Connection pooled = pool.getConnection()) {
          physical.add(pooled.unwrap(CoppiceConnection.class));
          assertThat(Warehouses.rows(pooled, "SELECT count(*) FROM dates")).containsExactly("3653");
          assertFails("42", "nothing", () -> Warehouses.rows(pooled, "SELECT nothing"));
          pooled.setSchema("system");
        }
      }
      assertThat(physical).hasSize(1);
    }
  }

  @Test
  void springBindsMapsAndCommits() {
    CoppiceDataSource source = new CoppiceDataSource(Warehouses.sampleUrl());
    JdbcTemplate template = new JdbcTemplate(source);
    LocalDate day = LocalDate.of(2024, 2, 29);
    Long sales =
        new TransactionTemplate(new DataSourceTransactionManager(source))
            .execute(
                status ->
                    template.queryForObject(
                        "SELECT count(*) FROM sales WHERE sale_date = ? AND coalesce(?, 1) = 1",
                        Long.class,
                        day,
                        null));
    assertThat(sales).isEqualTo(7);
    assertThat(
            new NamedParameterJdbcTemplate(template)
                .queryForList(
                    "SELECT calendar_date FROM dates WHERE date_id IN (:ids)",
                    Map.of("ids", List.of(20240229, 1)),
                    LocalDate.class))
        .containsExactly(day);
    assertThatThrownBy(() -> template.queryForList("SELECT nothing FROM sales"))
        .isInstanceOf(BadSqlGrammarException.class);
  }

  @Test
  void jooqBuildsPagesAndReadsTheSchema() {
    DSLContext jooq = DSL.using(connection, SQLDialect.DEFAULT);
    Field<Integer> month = field(name("month"), Integer.class);
    assertThat(
            jooq.select(month, count())
                .from(table(name("main", "sales")))
                .where(field(name("year")).eq(2024))
                .groupBy(month)
                .orderBy(month)
                .limit(2)
                .offset(1)
                .fetchMap(month, count()))
        .isEqualTo(Map.of(2, 29 * 7, 3, 31 * 7));
    assertThat(jooq.fetchSingle("SELECT array(1, 2)").get(0, Integer[].class))
        .containsExactly(1, 2);
    assertThat(jooq.meta().getTables("sales").get(0).field("amount").getType())
        .isEqualTo(BigDecimal.class);
  }

  @Test
  void schemaCrawlerLoadsEverything() {
    Catalog catalog =
        SchemaCrawlerUtility.getCatalog(
            DatabaseConnectionSources.fromDataSource(new CoppiceDataSource(Warehouses.sampleUrl())),
            SchemaCrawlerOptionsBuilder.newSchemaCrawlerOptions()
                .withLoadOptions(
                    LoadOptionsBuilder.builder()
                        .withSchemaInfoLevel(SchemaInfoLevelBuilder.maximum())
                        .toOptions()));
    assertThat(catalog.getTables())
        .extracting(Table::getFullName)
        .contains("main.sales", "main.dates")
        .hasSize(10);
    Table sales =
        catalog.lookupTable(catalog.lookupSchema("main").orElseThrow(), "sales").orElseThrow();
    assertThat(sales.lookupColumn("year").orElseThrow().getRemarks()).isEqualTo("partition key");
    assertThat(sales.lookupColumn("amount").orElseThrow().getDecimalDigits()).isEqualTo(2);
  }
}

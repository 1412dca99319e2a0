package dev.coppice.jdbc;

import dev.coppice.engine.Session;
import dev.coppice.system.MemoryTable;
import java.sql.ResultSet;
import java.sql.SQLException;

/** The things that a folder of Parquet files never has, each as no rows of the standard columns. */
abstract class AbsentMetaData extends ReadOnlyMetaData {
  private static final String TABLE = "TABLE_CAT, TABLE_SCHEM, TABLE_NAME, ";
  private static final String TYPE = "TYPE_CAT, TYPE_SCHEM, TYPE_NAME, ";
  private static final String PROCEDURE = "PROCEDURE_CAT, PROCEDURE_SCHEM, PROCEDURE_NAME, ";
  private static final String GRANT = "GRANTOR, GRANTEE, PRIVILEGE, IS_GRANTABLE";
  private static final String FOREIGN_KEY =
      """
      PKTABLE_CAT, PKTABLE_SCHEM, PKTABLE_NAME, PKCOLUMN_NAME, FKTABLE_CAT, FKTABLE_SCHEM,
      FKTABLE_NAME, FKCOLUMN_NAME, KEY_SEQ SMALLINT, UPDATE_RULE SMALLINT, DELETE_RULE SMALLINT,
      FK_NAME, PK_NAME, DEFERRABILITY SMALLINT""";
  private static final String ROW_IDENTIFIER =
      """
      SCOPE SMALLINT, COLUMN_NAME, DATA_TYPE INT, TYPE_NAME, COLUMN_SIZE INT, BUFFER_LENGTH INT,
      DECIMAL_DIGITS SMALLINT, PSEUDO_COLUMN SMALLINT""";
  private static final String ARGUMENT =
      """
      COLUMN_NAME, COLUMN_TYPE SMALLINT, DATA_TYPE INT, TYPE_NAME, PRECISION INT, LENGTH INT,
      SCALE SMALLINT, RADIX SMALLINT, NULLABLE SMALLINT, REMARKS,
      """;
  private static final String ARGUMENT_END =
      "CHAR_OCTET_LENGTH INT, ORDINAL_POSITION INT, IS_NULLABLE, SPECIFIC_NAME";

  abstract Session session() throws SQLException;

  private ResultSet none(String columns) throws SQLException {
    session();
    return CoppiceResultSet.of(new MemoryTable(columns));
  }

  @Override
  public ResultSet getCatalogs() throws SQLException {
    return none("TABLE_CAT");
  }

  @Override
  public ResultSet getProcedures(String catalog, String schema, String name) throws SQLException {
    return none(
        PROCEDURE
            + """
        RESERVED1, RESERVED2, RESERVED3, REMARKS, PROCEDURE_TYPE SMALLINT, SPECIFIC_NAME""");
  }

  @Override
  public ResultSet getProcedureColumns(String catalog, String schema, String name, String column)
      throws SQLException {
    return none(
        PROCEDURE
            + ARGUMENT
            + "COLUMN_DEF, SQL_DATA_TYPE INT, SQL_DATETIME_SUB INT, "
            + ARGUMENT_END);
  }

  @Override
  public ResultSet getFunctionColumns(String catalog, String schema, String name, String column)
      throws SQLException {
    return none("FUNCTION_CAT, FUNCTION_SCHEM, FUNCTION_NAME, " + ARGUMENT + ARGUMENT_END);
  }

  @Override
  public ResultSet getColumnPrivileges(String catalog, String schema, String table, String column)
      throws SQLException {
    return none(TABLE + "COLUMN_NAME, " + GRANT);
  }

  @Override
  public ResultSet getTablePrivileges(String catalog, String schema, String table)
      throws SQLException {
    return none(TABLE + GRANT);
  }

  @Override
  public ResultSet getBestRowIdentifier(
      String catalog, String schema, String table, int scope, boolean nullable)
      throws SQLException {
    return none(ROW_IDENTIFIER);
  }

  @Override
  public ResultSet getVersionColumns(String catalog, String schema, String table)
      throws SQLException {
    return none(ROW_IDENTIFIER);
  }

  @Override
  public ResultSet getPrimaryKeys(String catalog, String schema, String table) throws SQLException {
    return none(TABLE + "COLUMN_NAME, KEY_SEQ SMALLINT, PK_NAME");
  }

  @Override
  public ResultSet getImportedKeys(String catalog, String schema, String table)
      throws SQLException {
    return none(FOREIGN_KEY);
  }

  @Override
  public ResultSet getExportedKeys(String catalog, String schema, String table)
      throws SQLException {
    return none(FOREIGN_KEY);
  }

  @Override
  public ResultSet getCrossReference(
      String catalog,
      String schema,
      String table,
      String foreignCatalog,
      String foreignSchema,
      String foreignTable)
      throws SQLException {
    return none(FOREIGN_KEY);
  }

  @Override
  public ResultSet getIndexInfo(
      String catalog, String schema, String table, boolean unique, boolean approximate)
      throws SQLException {
    return none(
        TABLE
            + """
        NON_UNIQUE BOOLEAN, INDEX_QUALIFIER, INDEX_NAME, TYPE SMALLINT,
        ORDINAL_POSITION SMALLINT, COLUMN_NAME, ASC_OR_DESC, CARDINALITY BIGINT,
        PAGES BIGINT, FILTER_CONDITION""");
  }

  @Override
  public ResultSet getUDTs(String catalog, String schema, String name, int[] types)
      throws SQLException {
    return none(TYPE + "CLASS_NAME, DATA_TYPE INT, REMARKS, BASE_TYPE SMALLINT");
  }

  @Override
  public ResultSet getSuperTypes(String catalog, String schema, String name) throws SQLException {
    return none(TYPE + "SUPERTYPE_CAT, SUPERTYPE_SCHEM, SUPERTYPE_NAME");
  }

  @Override
  public ResultSet getSuperTables(String catalog, String schema, String table) throws SQLException {
    return none(TABLE + "SUPERTABLE_NAME");
  }

  @Override
  public ResultSet getAttributes(String catalog, String schema, String type, String attribute)
      throws SQLException {
    return none(
        TYPE
            + """
        ATTR_NAME, DATA_TYPE INT, ATTR_TYPE_NAME, ATTR_SIZE INT, DECIMAL_DIGITS INT,
        NUM_PREC_RADIX INT, NULLABLE INT, REMARKS, ATTR_DEF, SQL_DATA_TYPE INT,
        SQL_DATETIME_SUB INT, CHAR_OCTET_LENGTH INT, ORDINAL_POSITION INT, IS_NULLABLE,
        SCOPE_CATALOG, SCOPE_SCHEMA, SCOPE_TABLE, SOURCE_DATA_TYPE SMALLINT""");
  }

  @Override
  public ResultSet getClientInfoProperties() throws SQLException {
    return none("NAME, MAX_LEN INT, DEFAULT_VALUE, DESCRIPTION");
  }

  @Override
  public ResultSet getPseudoColumns(String catalog, String schema, String table, String column)
      throws SQLException {
    return none(
        TABLE
            + """
        COLUMN_NAME, DATA_TYPE INT, COLUMN_SIZE INT, DECIMAL_DIGITS INT, NUM_PREC_RADIX INT,
        COLUMN_USAGE, REMARKS, CHAR_OCTET_LENGTH INT, IS_NULLABLE""");
  }
}

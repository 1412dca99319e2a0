package dev.coppice.jdbc;

import java.sql.DatabaseMetaData;

/** The names, versions and limits of the product. */
abstract class ProductMetaData extends SelfWrapper implements DatabaseMetaData {
  private static final int NO_LIMIT = 0;

  @Override
  public String getUserName() {
    return "";
  }

  @Override
  public String getDatabaseProductName() {
    return "Coppice";
  }

  @Override
  public String getDatabaseProductVersion() {
    return CoppiceDriver.VERSION;
  }

  @Override
  public String getDriverName() {
    return "Coppice JDBC Driver";
  }

  @Override
  public String getDriverVersion() {
    return CoppiceDriver.VERSION;
  }

  @Override
  public int getDriverMajorVersion() {
    return CoppiceDriver.MAJOR_VERSION;
  }

  @Override
  public int getDriverMinorVersion() {
    return CoppiceDriver.MINOR_VERSION;
  }

  @Override
  public int getMaxBinaryLiteralLength() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxCharLiteralLength() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxColumnNameLength() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxColumnsInGroupBy() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxColumnsInIndex() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxColumnsInOrderBy() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxColumnsInSelect() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxColumnsInTable() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxConnections() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxCursorNameLength() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxIndexLength() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxSchemaNameLength() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxProcedureNameLength() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxCatalogNameLength() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxRowSize() {
    return NO_LIMIT;
  }

  @Override
  public boolean doesMaxRowSizeIncludeBlobs() {
    return false;
  }

  @Override
  public int getMaxStatementLength() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxStatements() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxTableNameLength() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxTablesInSelect() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxUserNameLength() {
    return NO_LIMIT;
  }

  @Override
  public int getDatabaseMajorVersion() {
    return CoppiceDriver.MAJOR_VERSION;
  }

  @Override
  public int getDatabaseMinorVersion() {
    return CoppiceDriver.MINOR_VERSION;
  }

  @Override
  public int getJDBCMajorVersion() {
    return 4;
  }

  @Override
  public int getJDBCMinorVersion() {
    return 3;
  }
}

package dev.coppice.storage.type;

/** The types that take no parameters. */
public enum SimpleType implements DataType {
  /** The type of a bare NULL, which converts to any other. */
  VOID(Layout.LONG),
  BOOLEAN(Layout.LONG),
  TINYINT(Layout.LONG),
  SMALLINT(Layout.LONG),
  INT(Layout.LONG),
  BIGINT(Layout.LONG),
  FLOAT(Layout.DOUBLE),
  DOUBLE(Layout.DOUBLE),
  STRING(Layout.BYTES),
  BINARY(Layout.BYTES),
  /** Days since 1970-01-01 in the proleptic Gregorian calendar. */
  DATE(Layout.LONG),
  /** Microseconds since midnight. */
  TIME(Layout.LONG),
  /** An instant: microseconds since 1970-01-01 00:00 UTC. */
  TIMESTAMP(Layout.LONG),
  /** A clock reading in no zone: microseconds since 1970-01-01 00:00. */
  TIMESTAMP_NTZ(Layout.LONG);

  private final Layout layout;

  SimpleType(Layout layout) {
    this.layout = layout;
  }

  @Override
  public Layout layout() {
    return layout;
  }
}

package dev.coppice.storage.type;

/** How values are held. Many types share a layout, so that one kernel serves them all. */
public enum Layout {
  /** Booleans (0 and 1), integers, dates, times, intervals, and decimals of up to 18 digits. */
  LONG,
  /** Longer decimals: 128 bits, but a plain long in any vector whose values all fit one. */
  WIDE,
  /** DOUBLE, and FLOAT widened exactly. */
  DOUBLE,
  /** BINARY, and STRING as UTF-8. */
  BYTES,
  /** Arrays, and maps as arrays of (key, value) structs. */
  ARRAY,
  STRUCT
}

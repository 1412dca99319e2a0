package dev.coppice.storage.type;

/** A span of time: months for YEAR and MONTH, microseconds for DAY to SECOND. */
public record IntervalType(Unit first, Unit last) implements DataType {
  public static final IntervalType YEAR_TO_MONTH = new IntervalType(Unit.YEAR, Unit.MONTH);
  public static final IntervalType DAY_TO_SECOND = new IntervalType(Unit.DAY, Unit.SECOND);

  /** The fields of an interval, largest first. */
  public enum Unit {
    YEAR,
    MONTH,
    DAY,
    HOUR,
    MINUTE,
    SECOND
  }

  public boolean countsMonths() {
    return first == Unit.YEAR || first == Unit.MONTH;
  }

  @Override
  public Layout layout() {
    return Layout.LONG;
  }

  @Override
  public String toString() {
    return first == last ? "INTERVAL " + first : "INTERVAL " + first + " TO " + last;
  }
}

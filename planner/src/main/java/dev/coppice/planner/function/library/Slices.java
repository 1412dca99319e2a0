package dev.coppice.planner.function.library;

import dev.coppice.planner.function.Body.Slice;
import dev.coppice.planner.function.CallSite;
import dev.coppice.planner.function.ScalarFunction;
import dev.coppice.planner.function.value.Texts;
import dev.coppice.planner.function.value.Utf8;
import dev.coppice.storage.error.SqlState;
import dev.coppice.storage.jit.PerRow;
import dev.coppice.storage.type.Bytes;
import dev.coppice.storage.type.SimpleType;
import dev.coppice.storage.vector.BytesBuilder;

/** The functions that pick stretches of a text, by characters, or of a BINARY, by bytes. */
@PerRow
final class Slices {
  private Slices() {}

  static ScalarFunction substring(CallSite call) {
    boolean binary = call.type(0) == SimpleType.BINARY;
    return call.returns(call.type(0))
        .slices(
            (data, start, end, row) ->
                cut(data, start, end, row.getInt(1), row.getInt(2, Integer.MAX_VALUE), binary));
  }

  static ScalarFunction end(CallSite call, boolean left) {
    boolean binary = call.type(0) == SimpleType.BINARY;
    return call.returns(call.type(0))
        .slices(
            (data, start, end, row) ->
                left
                    ? cut(data, start, end, 1, row.getInt(1), binary)
                    : Slice.of(Utf8.skipBack(data, start, end, row.getInt(1)), end));
  }

  static ScalarFunction trim(CallSite call, boolean leading, boolean trailing) {
    if (call.count() > 1) {
      return call.rows(row -> Texts.trim(row.getString(1), row.getString(0), leading, trailing));
    }
    return call.slices(
        (data, start, end, row) -> {
          int from = start;
          int to = end;
          while (leading && from < to && data[from] == ' ') {
            from++;
          }
          while (trailing && from < to && data[to - 1] == ' ') {
            to--;
          }
          return Slice.of(from, to);
        });
  }

  static ScalarFunction splitPart(CallSite call) {
    Object fixed = call.constant(1);
    return call.mayFailIf(!(call.constant(2) instanceof Long index && index != 0))
        .slices(
            (data, start, end, row) ->
                part(
                    data,
                    start,
                    end,
                    fixed instanceof Bytes known ? known.array() : row.getBytes(1),
                    row.getInt(2)));
  }

  private static long part(byte[] data, int start, int end, byte[] separator, int index) {
    if (index == 0) {
      throw SqlState.OUT_OF_RANGE.error("The index of split_part can't be 0: the first part is 1");
    }
    // Separators may overlap, so they are always found from the start.
    long wanted = index;
    for (int from = start; index < 0 && from <= end; wanted++) {
      from = find(data, from, end, separator) + Math.max(1, separator.length);
    }
    wanted += index < 0 ? 1 : 0;
    for (int from = start; wanted > 0 && from <= end; wanted--) {
      int to = find(data, from, end, separator);
      if (wanted == 1) {
        return Slice.of(from, to);
      }
      from = to + Math.max(1, separator.length);
    }
    return Slice.of(start, start);
  }

  /** Returns where the separator next starts, or else the end. */
  static int find(byte[] data, int start, int end, byte[] separator) {
    int at = separator.length == 0 ? -1 : Utf8.indexOf(data, start, end, separator);
    return at < 0 ? end : at;
  }

  static ScalarFunction overlay(CallSite call) {
    boolean binary = call.type(0) == SimpleType.BINARY;
    return call.returns(call.type(0))
        .body(
            (row, out) -> {
              byte[] text = row.getBytes(0);
              byte[] part = row.getBytes(1);
              long position = row.getLong(2);
              int covered =
                  row.getInt(3, -1) >= 0 ? row.getInt(3) : length(part, 0, part.length, binary);
              long before = cut(text, 0, text.length, 1, position - 1, binary);
              long after = cut(text, 0, text.length, position + covered, Integer.MAX_VALUE, binary);
              BytesBuilder result = (BytesBuilder) out;
              result.appendBytes(text, Slice.start(before), Slice.length(before));
              result.extend(part, 0, part.length);
              result.extend(text, Slice.start(after), Slice.length(after));
            });
  }

  /** A position before the start uses up some of the count. */
  private static long cut(
      byte[] data, int start, int end, long position, long count, boolean binary) {
    long first =
        position >= 0 ? Math.max(position - 1, 0) : length(data, start, end, binary) + position;
    int from = skip(data, start, end, first, binary);
    return Slice.of(from, skip(data, from, end, count + Math.min(first, 0), binary));
  }

  private static int length(byte[] data, int start, int end, boolean binary) {
    return binary ? end - start : Utf8.countCharacters(data, start, end);
  }

  private static int skip(byte[] data, int start, int end, long count, boolean binary) {
    if (count >= end - start) {
      return end;
    }
    return binary ? start + (int) Math.max(count, 0) : Utf8.skip(data, start, end, count);
  }
}

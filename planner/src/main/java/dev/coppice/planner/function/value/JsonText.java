package dev.coppice.planner.function.value;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.coppice.storage.type.ArrayType;
import dev.coppice.storage.type.Boxed;
import dev.coppice.storage.type.Bytes;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.DecimalType;
import dev.coppice.storage.type.Field;
import dev.coppice.storage.type.IntervalType;
import dev.coppice.storage.type.MapType;
import dev.coppice.storage.type.SimpleType;
import dev.coppice.storage.type.StructType;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes {@link Boxed} values of one type as JSON. A struct leaves out its NULL fields. */
public final class JsonText {
  private final DataType root;
  private final Zone zone;
  private final DateTimePattern instants =
      DateTimePattern.forPrinting("yyyy-MM-dd'T'HH:mm:ss.SSSXXX");
  private final DateTimePattern clocks = DateTimePattern.forPrinting("yyyy-MM-dd'T'HH:mm:ss.SSS");

  public JsonText(DataType root, Zone zone) {
    this.root = root;
    this.zone = zone;
  }

  /** The keys of maps must be texts or integers. */
  public static boolean supports(DataType type) {
    if (type instanceof MapType map) {
      return (map.key() == SimpleType.STRING || map.key().isIntegral()) && supports(map.value());
    }
    if (type instanceof StructType struct) {
      return struct.fields().stream().allMatch(field -> supports(field.type()));
    }
    return !(type instanceof ArrayType array) || supports(array.element());
  }

  public String write(Object value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JsonPath.JSON.createGenerator(text)) {
      write(value, root, json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private void write(@Nullable Object value, DataType type, JsonGenerator json) throws IOException {
    if (value == null) {
      json.writeNull();
    } else if (value instanceof List<?> items) {
      writeNested(items, type, json);
    } else if (type instanceof DecimalType decimal) {
      json.writeNumber(decimal.toBigDecimal(value));
    } else if (type instanceof IntervalType interval) {
      json.writeString(Intervals.formatLiteral((Long) value, interval));
    } else {
      switch ((SimpleType) type) {
        case BOOLEAN -> json.writeBoolean((Long) value != 0);
        case FLOAT -> json.writeNumber(((Double) value).floatValue());
        case DOUBLE -> json.writeNumber((Double) value);
        case STRING -> json.writeString(value.toString());
        case BINARY -> json.writeBinary(((Bytes) value).array());
        case DATE -> json.writeString(DateTimeText.formatDate((Long) value));
        case TIME -> json.writeString(DateTimeText.formatTime((Long) value));
        case TIMESTAMP -> json.writeString(instants.format(zone.at((Long) value)));
        case TIMESTAMP_NTZ -> json.writeString(clocks.format(Micros.toClock((Long) value)));
        default -> json.writeNumber((Long) value);
      }
    }
  }

  private void writeNested(List<?> items, DataType type, JsonGenerator json) throws IOException {
    if (type instanceof ArrayType array) {
      json.writeStartArray();
      for (Object item : items) {
        write(item, array.element(), json);
      }
      json.writeEndArray();
      return;
    }
    json.writeStartObject();
    for (int i = 0; i < items.size(); i++) {
      if (type instanceof MapType map) {
        List<?> entry = (List<?>) items.get(i);
        json.writeFieldName(String.valueOf(entry.get(0)));
        write(entry.get(1), map.value(), json);
      } else if (items.get(i) != null) {
        Field field = ((StructType) type).fields().get(i);
        json.writeFieldName(field.name());
        write(items.get(i), field.type(), json);
      }
    }
    json.writeEndObject();
  }
}

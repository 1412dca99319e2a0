package dev.coppice.engine;

import dev.coppice.planner.parser.Sql;
import dev.coppice.planner.physical.Planner;
import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.error.SqlState;
import dev.coppice.storage.error.Suggestions;
import dev.coppice.storage.type.DataType;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the text of settings. */
final class SettingValues {
  private static final String UNITS = "KMGT";

  private SettingValues() {}

  static ZoneId zone(String text) {
    try {
      return ZoneId.of(text, ZoneId.SHORT_IDS);
    } catch (DateTimeException e) {
      throw Setting.TIME_ZONE
          .refuse(
              text,
              "a region or an offset, such as Europe/Paris or +02:00"
                  + Suggestions.didYouMean(text, new TreeSet<>(ZoneId.getAvailableZoneIds())))
          .causedBy(e);
    }
  }

  static int count(Setting setting, String text, int most) {
    try {
      int count = Integer.parseInt(text);
      if (count >= 1 && count <= most) {
        return count;
      }
    } catch (NumberFormatException e) {
      // Refused below, like a number that is out of range.
    }
    throw setting.refuse(text, "a whole number from 1 to " + most);
  }

  static double ratio(Setting setting, String text) {
    try {
      double ratio = Double.parseDouble(text);
      if (ratio >= 0 && ratio <= 1) {
        return ratio;
      }
    } catch (NumberFormatException e) {
      // Refused below, like a number that is out of range.
    }
    throw setting.refuse(text, "a number from 0 to 1");
  }

  static long bytes(String text) {
    Matcher size =
        Pattern.compile("(\\d+(?:\\.\\d+)?) *(?:([KMGT])I?)?B?")
            .matcher(text.toUpperCase(Locale.ROOT));
    if (size.matches()) {
      int power = size.group(2) == null ? 0 : UNITS.indexOf(size.group(2)) + 1;
      long bytes = (long) Math.scalb(Double.parseDouble(size.group(1)), 10 * power);
      if (bytes > 0) {
        return bytes;
      }
    }
    throw Setting.MEMORY_LIMIT.refuse(text, "a size such as 256MB or 2GB");
  }

  static Path folder(String text) {
    try {
      return Path.of(text);
    } catch (InvalidPathException e) {
      throw Setting.TEMP_DIRECTORY.refuse(text, "the path of a folder").causedBy(e);
    }
  }

  static Set<String> rules(String text) {
    Set<String> rules = new HashSet<>();
    for (String item : items(text)) {
      if (Lists.any(Planner.requiredRules(), item::equalsIgnoreCase)) {
        throw SqlState.BAD_SETTING.error(
            "excluded_rules can't name %s: queries need that rule", item);
      }
      List<String> named = Lists.filter(Planner.optionalRules(), item::equalsIgnoreCase);
      if (named.isEmpty()) {
        throw SqlState.BAD_SETTING.error(
            "excluded_rules names %s, which is no rule%s",
            item, Suggestions.didYouMean(item, Planner.optionalRules()));
      }
      rules.addAll(named);
    }
    return rules;
  }

  static Map<String, DataType> partitionTypes(String text) {
    Map<String, DataType> types = new HashMap<>();
    for (String item : items(text)) {
      int colon = item.lastIndexOf(':');
      if (colon < 0 || item.lastIndexOf('.', colon) < 1) {
        throw Setting.PARTITION_TYPES.refuse(item, "table.key:TYPE, such as sales.zip:STRING");
      }
      try {
        types.put(
            item.substring(0, colon).strip().toLowerCase(Locale.ROOT),
            Sql.parseType(item.substring(colon + 1)));
      } catch (CoppiceException e) {
        throw Setting.PARTITION_TYPES.refuse(item, "a SQL type after the colon").causedBy(e);
      }
    }
    return types;
  }

  /** Splits at the commas, but for the one in a type such as DECIMAL(5,2). */
  private static List<String> items(String text) {
    return text.isEmpty()
        ? List.of()
        : Lists.filter(
            Lists.map(List.of(text.split(",(?![\\d ]*\\))")), String::strip),
            item -> !item.isEmpty());
  }
}

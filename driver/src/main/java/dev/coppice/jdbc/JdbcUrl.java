package dev.coppice.jdbc;

import dev.coppice.engine.Settings;
import dev.coppice.storage.error.SqlState;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A URL taken apart. Nothing in it is decoded: locations and values are exactly as typed. */
record JdbcUrl(String location, Map<String, String> settings) {
  static final String PREFIX = "jdbc:coppice:";

  /** A question mark that no setting follows is part of the path. */
  private static final Pattern SETTINGS_START = Pattern.compile("\\?(?=[\\w.-]+=)");

  static boolean isOurs(String url) {
    return url.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  static JdbcUrl parse(String url) {
    if (!isOurs(url)) {
      throw SqlState.BAD_LOCATION.error("The URL must start with %s", PREFIX);
    }
    String[] parts = SETTINGS_START.split(url.substring(PREFIX.length()), 2);
    Map<String, String> settings = new LinkedHashMap<>();
    for (String pair : (parts.length > 1 ? parts[1] : "").split("&", -1)) {
      int equals = pair.indexOf('=');
      if (equals > 0) {
        settings.put(Settings.normalize(pair.substring(0, equals)), pair.substring(equals + 1));
      } else if (!pair.isEmpty()) {
        // The text stays out of the message, as it may be the tail of a secret.
        throw SqlState.BAD_SETTING.error(
            "Setting %d of the URL is not of the form name=value", settings.size() + 1);
      }
    }
    return new JdbcUrl(parts[0], settings);
  }

  /** Returns these settings, and those among the properties that they don't override. */
  Map<String, String> settingsOver(@Nullable Properties properties) {
    Map<String, String> merged = new LinkedHashMap<>();
    if (properties != null) {
      Map<Object, Object> given = new HashMap<>();
      for (String name : properties.stringPropertyNames()) {
        given.put(name, properties.getProperty(name));
      }
      given.putAll(properties);
      for (Map.Entry<Object, Object> property : given.entrySet()) {
        String name = Settings.normalize(property.getKey().toString());
        if (Settings.isKnown(name)) {
          merged.put(name, property.getValue().toString());
        }
      }
    }
    merged.putAll(settings);
    return merged;
  }

  /** Writes the URL without its secrets. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner("&", "?", "").setEmptyValue("");
    settings.forEach((name, value) -> text.add(name + "=" + Settings.masked(name, value)));
    return PREFIX + location + text;
  }
}

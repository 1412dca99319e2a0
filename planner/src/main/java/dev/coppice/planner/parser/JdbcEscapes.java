package dev.coppice.planner.parser;

import dev.coppice.planner.syntax.Position;
import dev.coppice.planner.syntax.Term;
import dev.coppice.storage.error.SqlState;
import dev.coppice.storage.type.SimpleType;
import java.util.List;

/** Translates the escapes in braces that JDBC defines for values. */
final class JdbcEscapes {
  private JdbcEscapes() {}

  static Term translate(Position at, String keyword, Term body) {
    if (keyword.equals("fn")) {
      return body instanceof Term.Invocation call ? function(call) : body;
    }
    SimpleType type =
        switch (keyword) {
          case "d" -> SimpleType.DATE;
          case "t" -> SimpleType.TIME;
          case "ts" -> SimpleType.TIMESTAMP;
          default ->
              throw at.error(SqlState.UNSUPPORTED, "The escape {%s ...} is not supported", keyword);
        };
    if (body instanceof Term.Constant text && text.value().type() == SimpleType.STRING) {
      return new Term.TypedConstant(at, type, text.text());
    }
    throw at.error(SqlState.SYNTAX_ERROR, "The escape {%s ...} takes a string", keyword);
  }

  private static Term function(Term.Invocation call) {
    List<Term> arguments = call.arguments();
    if (call.name().equals("convert")
        && arguments.size() == 2
        && arguments.get(1) instanceof Term.Name type) {
      String name = type.toString().replaceFirst("(?i)^(sql_)?(long(?=var))?(var(?=binary))?", "");
      return new Term.Conversion(
          call.at(), arguments.get(0), Types.named(type.at(), name, List.of()), false);
    }
    String name =
        switch (call.name()) {
          case "curdate" -> "current_date";
          case "curtime" -> "current_time";
          case "database" -> "current_schema";
          case "lcase" -> "lower";
          case "ucase" -> "upper";
          case "week" -> "weekofyear";
          default -> call.name();
        };
    return name.equals(call.name()) ? call : new Term.Invocation(call.at(), name, arguments);
  }
}

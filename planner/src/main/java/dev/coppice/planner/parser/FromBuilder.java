package dev.coppice.planner.parser;

import dev.coppice.planner.parser.SqlParser.ArgumentsContext;
import dev.coppice.planner.parser.SqlParser.CommaJoinContext;
import dev.coppice.planner.parser.SqlParser.DerivedTableContext;
import dev.coppice.planner.parser.SqlParser.EscapedJoinsContext;
import dev.coppice.planner.parser.SqlParser.InlineTableContext;
import dev.coppice.planner.parser.SqlParser.JoinContext;
import dev.coppice.planner.parser.SqlParser.JoinKindContext;
import dev.coppice.planner.parser.SqlParser.JoinsContext;
import dev.coppice.planner.parser.SqlParser.KeywordJoinContext;
import dev.coppice.planner.parser.SqlParser.LateralViewContext;
import dev.coppice.planner.parser.SqlParser.NamedTableContext;
import dev.coppice.planner.parser.SqlParser.NestedJoinsContext;
import dev.coppice.planner.parser.SqlParser.RowsContext;
import dev.coppice.planner.parser.SqlParser.TableAliasContext;
import dev.coppice.planner.syntax.Position;
import dev.coppice.planner.syntax.QualifiedName;
import dev.coppice.planner.syntax.Relation;
import dev.coppice.planner.syntax.Relation.Joined;
import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.error.SqlState;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Builds FROM clauses from their parse trees. */
final class FromBuilder extends SqlParserBaseVisitor<Relation> {
  private final QueryBuilder queries;
  private final TermBuilder terms;
  private final Depth depth;

  FromBuilder(QueryBuilder queries, TermBuilder terms, Depth depth) {
    this.queries = queries;
    this.terms = terms;
    this.depth = depth;
  }

  /** As in Spark, a comma binds just as JOIN does: from the left. */
  Relation joins(JoinsContext tree) {
    return depth.below(
        tree.getChildCount(),
        tree,
        () -> {
          Relation joined = visit(tree.table());
          for (JoinContext join : tree.join()) {
            joined = join(joined, join);
          }
          return joined;
        });
  }

  private Relation join(Relation left, JoinContext tree) {
    Position at = Tokens.at(tree);
    if (tree instanceof CommaJoinContext comma) {
      return new Joined(at, Joined.Kind.INNER, left, visit(comma.table()), null, List.of(), false);
    }
    if (tree instanceof LateralViewContext view) {
      List<String> names = Lists.map(view.name(), Tokens::name);
      return new Relation.LateralView(
          left,
          function(at, names.get(0), view.arguments()),
          view.OUTER() != null,
          view.bareAlias() == null ? null : Tokens.name(view.bareAlias()),
          names.subList(1, names.size()));
    }
    KeywordJoinContext join = (KeywordJoinContext) tree;
    boolean natural = join.NATURAL() != null;
    if (natural && (join.ON() != null || join.USING() != null)) {
      throw at.error(SqlState.SYNTAX_ERROR, "A NATURAL join takes no ON or USING");
    }
    return new Joined(
        at,
        kind(join.joinKind()),
        left,
        visit(join.table()),
        terms.optional(join.expression()),
        Tokens.names(join.names()),
        natural);
  }

  private static Joined.Kind kind(@Nullable JoinKindContext words) {
    if (words == null) {
      return Joined.Kind.INNER;
    }
    return switch ((words.OUTER() == null ? words.getStop() : words.getStart()).getType()) {
      case SqlParser.LEFT -> Joined.Kind.LEFT;
      case SqlParser.RIGHT -> Joined.Kind.RIGHT;
      case SqlParser.FULL -> Joined.Kind.FULL;
      case SqlParser.SEMI -> Joined.Kind.SEMI;
      case SqlParser.ANTI -> Joined.Kind.ANTI;
      default -> Joined.Kind.INNER;
    };
  }

  @Override
  public Relation visitDerivedTable(DerivedTableContext tree) {
    Relation table = aliased(queries.query(tree.query()), tree.tableAlias());
    return tree.LATERAL() == null ? table : new Relation.Lateral(Tokens.at(tree), table);
  }

  @Override
  public Relation visitNamedTable(NamedTableContext tree) {
    Position at = Tokens.at(tree);
    QualifiedName name = Tokens.tableName(tree.qualifiedName());
    Relation source =
        tree.arguments() == null
            ? new Relation.Named(at, name)
            : function(at, name.toString(), tree.arguments());
    Relation table = aliased(source, tree.tableAlias());
    return tree.LATERAL() == null ? table : new Relation.Lateral(at, table);
  }

  @Override
  public Relation visitInlineTable(InlineTableContext tree) {
    return rows(tree.rows());
  }

  @Override
  public Relation visitNestedJoins(NestedJoinsContext tree) {
    return aliased(joins(tree.joins()), tree.tableAlias());
  }

  @Override
  public Relation visitEscapedJoins(EscapedJoinsContext tree) {
    if (!tree.WORD().getText().equalsIgnoreCase("oj")) {
      throw Tokens.at(tree).error(SqlState.SYNTAX_ERROR, "The only escape in FROM is {oj ...}");
    }
    return joins(tree.joins());
  }

  Relation rows(RowsContext tree) {
    return aliased(
        new Relation.Rows(Tokens.at(tree), Lists.map(tree.expression(), terms::expression)),
        tree.tableAlias());
  }

  private Relation.TableFunction function(Position at, String name, ArgumentsContext arguments) {
    return new Relation.TableFunction(
        at, name.toLowerCase(Locale.ROOT), Lists.map(arguments.expression(), terms::expression));
  }

  private static Relation aliased(Relation input, @Nullable TableAliasContext alias) {
    if (alias == null) {
      return input;
    }
    String name = Tokens.name(alias.name() != null ? alias.name() : alias.bareAlias());
    return new Relation.Aliased(Tokens.at(alias), input, name, Tokens.names(alias.names()));
  }
}

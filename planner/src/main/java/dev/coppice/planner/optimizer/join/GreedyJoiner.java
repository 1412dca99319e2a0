package dev.coppice.planner.optimizer.join;

import static java.util.Objects.requireNonNull;

import dev.coppice.planner.expression.And;
import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Comparison;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.optimizer.rule.RuleContext;
import dev.coppice.planner.plan.Join;
import dev.coppice.planner.plan.JoinType;
import dev.coppice.planner.plan.Plan;
import dev.coppice.planner.statistics.Estimator;
import dev.coppice.planner.tree.Lists;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Joins relations two at a time, the cheapest connected pair first. */
final class GreedyJoiner {
  private final RuleContext context;
  private final List<Expression> written;
  private final List<Part> parts = new ArrayList<>();
  private final List<Edge> safe = new ArrayList<>();
  private final List<Edge> fallible = new ArrayList<>();
  private final Map<List<BitSet>, Double> costs = new HashMap<>();

  /** Some of the relations, joined. */
  private record Part(Plan plan, BitSet relations) {}

  /** A conjunct, and the relations that it reads. */
  private record Edge(Expression conjunct, BitSet relations) {
    boolean isWithin(BitSet joined) {
      return relations.stream().allMatch(joined::get);
    }
  }

  GreedyJoiner(List<Plan> relations, List<Expression> conjuncts, RuleContext context) {
    this.context = context;
    this.written = conjuncts;
    // Ties then fall the same way however the query was written, and however often the rule runs.
    List<Plan> ordered = new ArrayList<>(relations);
    ordered.sort(
        Comparator.comparingInt(
            relation -> relation.output().stream().mapToInt(Column::id).min().orElse(0)));
    Map<Column, Integer> owners = new HashMap<>();
    for (Plan relation : ordered) {
      BitSet itself = new BitSet();
      itself.set(parts.size());
      relation.output().forEach(column -> owners.put(column, parts.size()));
      parts.add(new Part(relation, itself));
    }
    for (Expression conjunct : conjuncts) {
      BitSet read = new BitSet();
      conjunct.columns().forEach(column -> read.set(requireNonNull(owners.get(column))));
      (conjunct.canThrow() ? fallible : safe).add(new Edge(conjunct, read));
    }
  }

  Plan joinAll() {
    while (parts.size() > 1) {
      List<Part> pair = cheapestConnectedPair().orElseGet(this::fallbackPair);
      BitSet joined = union(pair);
      List<Expression> conjuncts = conjunctsWithin(joined);
      safe.removeIf(edge -> edge.isWithin(joined));
      while (!fallible.isEmpty()
          && fallible.get(0).isWithin(joined)
          && !Lists.any(safe, edge -> edge.relations().intersects(joined))) {
        conjuncts.add(fallible.remove(0).conjunct());
      }
      conjuncts.sort(Comparator.comparingInt(written::indexOf));
      parts.removeIf(part -> part.relations().intersects(joined));
      parts.add(new Part(join(context.ids().next(), pair, conjuncts), joined));
    }
    return parts.get(0).plan();
  }

  private Optional<List<Part>> cheapestConnectedPair() {
    return safe.stream()
        .map(this::partsReadBy)
        .filter(pair -> pair.size() == 2)
        .min(Comparator.comparingDouble(this::cost).thenComparing(pair -> union(pair).toString()));
  }

  /** The two smallest parts that the next conjunct needs, or else the two smallest of all. */
  private List<Part> fallbackPair() {
    List<Part> candidates =
        Lists.concat(safe, fallible).stream()
            .map(this::partsReadBy)
            .filter(read -> read.size() >= 2)
            .findFirst()
            .orElse(parts);
    return candidates.stream()
        .sorted(Comparator.comparingDouble(part -> context.estimator().rows(part.plan())))
        .limit(2)
        .toList();
  }

  /** The rows that come out, and those compared on the way if there is no equality to hash. */
  private double cost(List<Part> pair) {
    return costs.computeIfAbsent(
        Lists.map(pair, Part::relations),
        key -> {
          context.cancellation().check();
          Join join = join(0, pair, conjunctsWithin(union(pair)));
          Estimator estimator = context.estimator();
          boolean hashes =
              Lists.any(
                  And.conjuncts(join.condition()),
                  conjunct -> conjunct instanceof Comparison test && test.operator().isEquality());
          return estimator.rows(join)
              + (hashes ? 0 : estimator.rows(join.left()) * estimator.rows(join.right()));
        });
  }

  private static Join join(int id, List<Part> pair, List<Expression> conjuncts) {
    boolean inOrder = pair.get(0).relations().nextSetBit(0) < pair.get(1).relations().nextSetBit(0);
    return new Join(
        id,
        JoinType.INNER,
        pair.get(inOrder ? 0 : 1).plan(),
        pair.get(inOrder ? 1 : 0).plan(),
        And.of(conjuncts));
  }

  private List<Expression> conjunctsWithin(BitSet joined) {
    return Lists.map(Lists.filter(safe, edge -> edge.isWithin(joined)), Edge::conjunct);
  }

  private List<Part> partsReadBy(Edge edge) {
    return Lists.filter(parts, part -> part.relations().intersects(edge.relations()));
  }

  private static BitSet union(List<Part> pair) {
    BitSet both = new BitSet();
    pair.forEach(part -> both.or(part.relations()));
    return both;
  }
}

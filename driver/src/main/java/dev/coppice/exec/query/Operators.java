package dev.coppice.exec.query;

import static java.util.Objects.requireNonNull;

import dev.coppice.exec.aggregate.AggregateSource;
import dev.coppice.exec.aggregate.DistinctStages;
import dev.coppice.exec.aggregate.GroupingSetStages;
import dev.coppice.exec.join.JoinSource;
import dev.coppice.exec.memory.RowPicker;
import dev.coppice.exec.memory.RowStore;
import dev.coppice.exec.operator.ExpandStep;
import dev.coppice.exec.operator.ExplodeStep;
import dev.coppice.exec.operator.FilterStep;
import dev.coppice.exec.operator.LimitSource;
import dev.coppice.exec.operator.MaterializeSource;
import dev.coppice.exec.operator.RangeSource;
import dev.coppice.exec.operator.StoredSource;
import dev.coppice.exec.operator.UnionSource;
import dev.coppice.exec.pipeline.Context;
import dev.coppice.exec.pipeline.Meter;
import dev.coppice.exec.pipeline.Source;
import dev.coppice.exec.pipeline.StreamingSource;
import dev.coppice.exec.scan.PruningInputs;
import dev.coppice.exec.scan.ScanSource;
import dev.coppice.exec.sort.SortSource;
import dev.coppice.exec.window.RankCutoff;
import dev.coppice.exec.window.WindowSource;
import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.plan.Aggregate;
import dev.coppice.planner.plan.BroadcastJoin;
import dev.coppice.planner.plan.Expand;
import dev.coppice.planner.plan.Explode;
import dev.coppice.planner.plan.Filter;
import dev.coppice.planner.plan.Leaf;
import dev.coppice.planner.plan.Limit;
import dev.coppice.planner.plan.Materialize;
import dev.coppice.planner.plan.MaterializedScan;
import dev.coppice.planner.plan.Plan;
import dev.coppice.planner.plan.Project;
import dev.coppice.planner.plan.Range;
import dev.coppice.planner.plan.Scan;
import dev.coppice.planner.plan.Sort;
import dev.coppice.planner.plan.SystemScan;
import dev.coppice.planner.plan.TopN;
import dev.coppice.planner.plan.Unary;
import dev.coppice.planner.plan.Union;
import dev.coppice.planner.plan.Values;
import dev.coppice.planner.plan.Window;
import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.error.SqlState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;

/** The operators of one execution, made from its plan, and what they can tell its scans. */
final class Operators implements PruningInputs {
  private final Context query;
  private final List<ScanSource> scans = new ArrayList<>();
  private final IdentityHashMap<Plan, Meter> meters = new IdentityHashMap<>();
  private final Map<Integer, Supplier<Rows>> rowsById = new HashMap<>();
  private final Map<Integer, RowStore> materialized = new HashMap<>();
  private final Map<Integer, SortSource> topNs = new HashMap<>();

  Operators(Context query) {
    this.query = query;
  }

  List<ScanSource> scans() {
    return Collections.unmodifiableList(scans);
  }

  Meter meterOf(Plan node) {
    return meters.getOrDefault(node, new Meter());
  }

  @Override
  public Rows rows(int sourceId) {
    return requireNonNull(rowsById.get(sourceId), "No such join or materialized query").get();
  }

  @Override
  public Optional<List<?>> threshold(int topNId) {
    return requireNonNull(topNs.get(topNId), "No such top-N").threshold();
  }

  Source create(Plan plan) {
    Context context = contextOf(plan);
    return context.meter().measure(operator(plan, context));
  }

  private Context contextOf(Plan plan) {
    meters.putIfAbsent(plan, new Meter());
    return query.withMeter(meterOf(plan));
  }

  private Source operator(Plan plan, Context context) {
    if (plan instanceof Leaf leaf) {
      return leaf(leaf, context);
    } else if (plan instanceof Project project) {
      return project(project, context);
    } else if (plan instanceof Aggregate aggregate) {
      return aggregate(aggregate, context);
    } else if (plan instanceof Filter filter) {
      return filter(filter, filter.output(), context);
    } else if (plan instanceof Unary unary) {
      return unary(unary, create(unary.input()), context);
    } else if (plan instanceof BroadcastJoin join) {
      return join(join, context);
    } else if (plan instanceof Materialize materialize) {
      return materialize(materialize, context);
    } else if (plan instanceof Union union) {
      return new UnionSource(Lists.map(union.children(), this::create));
    }
    throw notPhysical(plan);
  }

  private Source leaf(Leaf leaf, Context context) {
    if (leaf instanceof Scan scan) {
      ScanSource source = new ScanSource(scan, this, context.settings(), context.cancellation());
      scans.add(source);
      return source;
    } else if (leaf instanceof Values values) {
      return StoredSource.of(values, context);
    } else if (leaf instanceof Range range) {
      return new RangeSource(range, context);
    } else if (leaf instanceof SystemScan scan) {
      return StoredSource.of(scan, context);
    }
    MaterializedScan scan = (MaterializedScan) leaf;
    RowStore rows = requireNonNull(materialized.get(scan.sourceId()));
    RowPicker picker = RowPicker.of(scan.sources(), rows(scan.sourceId()).columns());
    return new StreamingSource(new StoredSource(rows::batches), () -> picker::all);
  }

  private Source unary(Unary plan, Source input, Context context) {
    if (plan instanceof Limit limit) {
      return new LimitSource(limit, input, context);
    } else if (plan instanceof Sort sort) {
      return new SortSource(input, sort.output(), sort.keys(), Limit.ALL, context);
    } else if (plan instanceof TopN topN) {
      SortSource source = new SortSource(input, topN.output(), topN.keys(), topN.count(), context);
      topNs.put(topN.id(), source);
      return source;
    } else if (plan instanceof Window window) {
      return new WindowSource(window, input, context);
    } else if (plan instanceof Expand expand) {
      return new StreamingSource(input, () -> new ExpandStep(expand, context));
    } else if (plan instanceof Explode explode) {
      return new StreamingSource(input, () -> new ExplodeStep(explode, context));
    }
    throw notPhysical(plan);
  }

  private Source project(Project project, Context context) {
    List<Expression> expressions = project.expressions();
    List<Column> inputs;
    Source input;
    if (project.input() instanceof Filter filter) {
      Context own = contextOf(filter);
      inputs = Context.columnsOf(expressions);
      input = own.meter().measure(filter(filter, inputs, own));
    } else {
      inputs = project.input().output();
      input = create(project.input());
    }
    return new StreamingSource(input, () -> context.projection(expressions, inputs));
  }

  /** Makes a window whose rows a condition will filter. */
  private Source window(Window window, Expression condition) {
    OptionalInt lastRank = RankCutoff.lastRank(window, condition);
    if (lastRank.isEmpty()) {
      return create(window);
    }
    Context context = contextOf(window);
    Source contenders =
        new StreamingSource(
            create(window.input()), () -> new RankCutoff(window, lastRank.getAsInt(), context));
    return context.meter().measure(new WindowSource(window, contenders, context));
  }

  private Source filter(Filter filter, List<Column> kept, Context context) {
    Source input =
        filter.input() instanceof Window window
            ? window(window, filter.condition())
            : create(filter.input());
    List<Column> inputs = filter.output();
    return new StreamingSource(
        input, () -> new FilterStep(filter.condition(), inputs, kept, context));
  }

  private Source aggregate(Aggregate aggregate, Context context) {
    GroupingSetStages sets = GroupingSetStages.of(aggregate).orElse(null);
    if (sets != null) {
      Context ofExpand = contextOf(aggregate.input());
      Source finest = new AggregateSource(sets.finest(), create(sets.finest().input()), ofExpand);
      return new AggregateSource(
          sets.merged(), ofExpand.meter().measure(unary(sets.expand(), finest, ofExpand)), context);
    }
    Aggregate plain = DistinctStages.rewrite(aggregate);
    Source input = create(aggregate.input());
    return new AggregateSource(
        plain, stages(plain.input(), aggregate.input(), input, context), context);
  }

  /**
   * Makes the nodes that stand between an aggregate and its input. Their time is the aggregate's.
   */
  private Source stages(Plan plan, Plan bottom, Source input, Context context) {
    if (plan == bottom) {
      return input;
    }
    Source below = stages(((Unary) plan).input(), bottom, input, context);
    return plan instanceof Aggregate stage
        ? new AggregateSource(stage, below, context)
        : unary((Unary) plan, below, context);
  }

  private Source join(BroadcastJoin join, Context context) {
    Source left = create(join.left());
    Source right = create(join.right());
    JoinSource source =
        join.buildsLeft()
            ? new JoinSource(join, left, right, context)
            : new JoinSource(join, right, left, context);
    rowsById.put(join.id(), () -> new Rows(join.build().output(), source.buildRows()));
    return source;
  }

  private Source materialize(Materialize materialize, Context context) {
    List<Column> columns = materialize.definition().output();
    RowStore rows = context.newRowStore(Context.typesOf(columns));
    materialized.put(materialize.id(), rows);
    rowsById.put(materialize.id(), () -> new Rows(columns, rows.loading()));
    return new MaterializeSource(
        create(materialize.definition()), rows, create(materialize.body()), context);
  }

  private static CoppiceException notPhysical(Plan plan) {
    return SqlState.INTERNAL.error("A %s can't be run", plan.getClass().getSimpleName());
  }
}

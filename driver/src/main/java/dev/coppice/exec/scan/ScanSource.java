package dev.coppice.exec.scan;

import static java.util.Objects.requireNonNull;

import dev.coppice.exec.memory.QueryMemory;
import dev.coppice.exec.pipeline.ExecutionSettings;
import dev.coppice.exec.pipeline.Source;
import dev.coppice.exec.pruning.FolderFilter;
import dev.coppice.exec.pruning.JoinFilters;
import dev.coppice.exec.pruning.LeadingSearch;
import dev.coppice.exec.pruning.Piece;
import dev.coppice.exec.pruning.PruningInputs;
import dev.coppice.exec.pruning.RowTest;
import dev.coppice.exec.pruning.TopNSkipper;
import dev.coppice.exec.remote.ReadAhead;
import dev.coppice.planner.derived.DerivedKey;
import dev.coppice.planner.expression.And;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.Literal;
import dev.coppice.planner.plan.Scan;
import dev.coppice.planner.plan.ScanColumn;
import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.catalog.Table;
import dev.coppice.storage.error.Cancellation;
import dev.coppice.storage.format.FileFormat;
import dev.coppice.storage.io.DataFile;
import dev.coppice.storage.partition.Partition;
import dev.coppice.storage.predicate.ColumnPredicate;
import dev.coppice.storage.predicate.Verdict;
import dev.coppice.storage.source.Snapshot;
import java.io.Reader;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One execution of a {@link Scan}. Its morsels are pieces of files. */
public final class ScanSource implements Source {
  private final Scan scan;
  private final PruningInputs inputs;
  private final ExecutionSettings settings;
  private final QueryMemory memory;
  private final Cancellation cancellation;
  private final ScanCounters counters = new ScanCounters();
  private final RowAddresses addresses = new RowAddresses();
  private final WastedReads waste;
  private final FileFormat format;

  /** Scans that are made together, as a plan's are, can share one look at each folder. */
  private final long began = System.nanoTime();

  /** Whether this is a first look on behalf of another scan, whose format it borrows. */
  private final boolean isPeek;

  private volatile Table.@Nullable Selection selection;
  private volatile @Nullable MorselQueue queue;
  private volatile @Nullable ReadAhead readAhead;
  private volatile JoinFilters joins = JoinFilters.NONE;
  private volatile @Nullable List<RowTest> rowTests;
  private volatile long usefulWorkers;

  public ScanSource(
      Scan scan,
      PruningInputs inputs,
      ExecutionSettings settings,
      QueryMemory memory,
      Cancellation cancellation) {
    this.memory = memory;
    this.scan = scan;
    this.waste = new WastedReads(scan);
    this.inputs = inputs;
    this.settings = settings;
    this.cancellation = cancellation;
    this.format = scan.table().format().forScan(new ReaderMemory(memory, 1), cancellation);
    this.isPeek = false;
  }

  private ScanSource(ScanSource whole, Scan narrowed, Table.Selection selection) {
    this.memory = whole.memory;
    this.scan = narrowed;
    this.waste = new WastedReads(narrowed);
    this.inputs = whole.inputs;
    this.settings = whole.settings;
    this.cancellation = whole.cancellation;
    this.format = whole.format;
    this.isPeek = true;
    this.selection = selection;
  }

  /** Reports a scan that the optimizer proved needless. */
  public static ScanReport eliminated(Scan scan, ZoneId zone) {
    Scan needless = scan.withFilters(Literal.FALSE, Literal.FALSE);
    ScanCounters counters = new ScanCounters();
    counters.fetched.footers().set(scan.table().takeFootersRead());
    return new ScanReporter(
            needless, new Table.Selection(List.of(), scan.table().snapshot()), counters)
        .report(zone, new WastedReads(needless));
  }

  /** Reports the work so far. It may be called at any time, from any thread. */
  public ScanReport report(ZoneId zone) {
    return new ScanReporter(scan, selected(), counters).report(zone, waste);
  }

  /** Returns the size of the partitions that have survived pruning so far. */
  public long selectedBytes() {
    return selected().partitions().stream().mapToLong(Partition::bytes).sum();
  }

  private Table.Selection selected() {
    Table.Selection selected = selection;
    Snapshot snapshot = scan.table().snapshot();
    return selected != null
        ? selected
        : new Table.Selection(
            snapshot.partitions(new FolderFilter(scan, JoinFilters.NONE)), snapshot);
  }

  /** Returns the share of the admitted files that workers have taken, from 0 to 1. */
  public double progress() {
    MorselQueue started = queue;
    return started == null ? 0 : started.progress();
  }

  /**
   * Rechecks the folders now, unless they depend on a join. Called before the query's first row, so
   * that a table whose columns have changed can still be planned again.
   */
  public void prepare() {
    if (!DerivedKey.joinPrunesFolders(scan)) {
      selection = select(JoinFilters.NONE);
    }
  }

  @Override
  public void start() {
    joins = JoinFilters.collect(scan, inputs, memory, cancellation);
    Table.Selection selected = selection;
    if (joins.wantsNothing()) {
      selected = new Table.Selection(List.of(), scan.table().snapshot());
    } else if (selected == null) {
      selected = select(joins);
    }
    selected = keepLeading(selected);
    selection = selected;
    counters.fetched.footers().addAndGet(scan.table().takeFootersRead());
    List<RowTest> tests = RowTest.of(scan, joins, settings.codegen());
    rowTests = tests;
    TopNSkipper topN = TopNSkipper.of(scan, inputs);
    OutlineJudge outlines = scan.table().isLogged() ? new OutlineJudge(scan, tests, topN) : null;
    if (selected.snapshot().isRemote()) {
      readAhead =
          new ReadAhead(
              format,
              BatchColumns.dataFields(scan),
              footersInOrder(selected.partitions(), outlines),
              tests,
              (piece, doubts) -> SummaryRows.needsNoRows(scan, tests, piece, doubts),
              topN,
              counters.fetched,
              memory,
              cancellation);
    }
    MorselQueue morsels =
        new MorselQueue(
            scan, selected.partitions(), topN, readAhead, outlines, counters, cancellation);
    queue = morsels;
    usefulWorkers = countUsefulWorkers(morsels, tests);
  }

  private static Iterator<DataFile> footersInOrder(
      List<Partition> partitions, @Nullable OutlineJudge outlines) {
    return partitions.stream()
        .flatMap(
            partition ->
                partition.files().stream()
                    .filter(file -> outlines == null || outlines.needsFooter(partition, file)))
        .iterator();
  }

  /**
   * One worker is enough when a second would only open a file that the first is about to make
   * needless. Wide rows get as many as there is memory for.
   */
  private long countUsefulWorkers(MorselQueue morsels, List<RowTest> tests) {
    long count = tests.isEmpty() && morsels.firstMayBeEnough() ? 1 : morsels.estimatedMorsels();
    Piece first = morsels.upcoming().orElse(null);
    return count <= 1 || first == null
        ? count
        : Math.min(
            count,
            ReaderMemory.affordableWorkers(
                memory, first.description(), first.index(), BatchColumns.dataFields(scan)));
  }

  @Override
  public long estimatedMorsels() {
    return usefulWorkers;
  }

  @Override
  public Reader newReader() {
    return new ScanReader(
        scan,
        format,
        requireNonNull(rowTests),
        requireNonNull(queue),
        readAhead,
        counters,
        waste,
        addresses,
        settings.batchSize(),
        new ReaderMemory(memory, Math.min(settings.threads(), usefulWorkers)));
  }

  @Override
  public void close() {
    ReadAhead started = readAhead;
    if (started != null) {
      started.stop();
    }
    if (!isPeek) {
      format.endScan();
    }
    joins.release();
    joins = JoinFilters.NONE;
    rowTests = null;
  }

  /** Prunes without reading any page, and lists the files that another engine has to read. */
  public List<WantedFile> handOver() {
    start();
    MorselQueue morsels = requireNonNull(queue);
    morsels.expectEveryFooter();
    List<WantedFile> files = new ArrayList<>();
    for (MorselQueue.Ticket ticket = morsels.take(); ticket != null; ticket = morsels.take()) {
      Morsel morsel = ticket.morsel();
      Piece piece = morsel.piece();
      if (ColumnPredicate.verdictOf(piece.judge(requireNonNull(rowTests))) == Verdict.NEVER) {
        counters.skipped(morsel.partitionIndex(), 1);
      } else if (!morsel.file().isRead) {
        morsel.file().isRead = true;
        counters.entered(morsel.partitionIndex());
        files.add(new WantedFile(piece.partition(), piece.file(), piece.description()));
      }
    }
    counters.filesHandedOver.set(files.size());
    return files;
  }

  /** Adds up the files that a scan's own filters leave, as they were last listed. */
  public static long admittedBytes(Scan scan) {
    if (!scan.table().snapshot().isComplete()) {
      return scan.table().snapshot().bytes();
    }
    return scan.table().snapshot().partitions(new FolderFilter(scan, JoinFilters.NONE)).stream()
        .mapToLong(Partition::bytes)
        .sum();
  }

  Table table() {
    return scan.table();
  }

  RowAddresses addresses() {
    return addresses;
  }

  ScanCounters counters() {
    return counters;
  }

  private Table.Selection keepLeading(Table.Selection selected) {
    Expression matches =
        scan.pruning().leading().flatMap(leading -> joins.matchesAll(leading.joins())).orElse(null);
    if (matches == null) {
      return selected;
    }
    PartitionPeeks peeks =
        new PartitionPeeks(
            scan.withFilters(And.of(scan.filter(), matches), scan.partitionFilter()),
            counters,
            (narrowed, partitions) ->
                new ScanSource(
                    this, narrowed, new Table.Selection(partitions, selected.snapshot())));
    return new Table.Selection(
        LeadingSearch.choose(scan, selected.partitions(), peeks),
        selected.snapshot(),
        selected.listRequests());
  }

  private Table.Selection select(JoinFilters joins) {
    scan.table().checkReadable(Lists.map(scan.columns(), ScanColumn::field));
    return scan.table().select(new FolderFilter(scan, joins), began, cancellation);
  }
}

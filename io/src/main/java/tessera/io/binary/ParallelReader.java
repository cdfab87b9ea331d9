package tessera.io.binary;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.comm.text.Phase;
import tessera.io.Input;
import tessera.io.ReadOptions;
import tessera.io.binary.DeclaredColumn.Kind;
import tessera.io.binary.DeclaredColumn.Levels;
import tessera.io.file.RankCapacity;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.NumberColumn;
import tessera.table.Pieces;
import tessera.table.RowZones;
import tessera.table.Table;
import tessera.table.TextColumn;
import tessera.table.store.PieceSize;
import tessera.table.text.Excerpt;

/** Reads files that allow any run of rows to be read, so that each rank gets an equal run however they are divided. */
public final class ParallelReader {
    /** Opens one file of a format. */
    @FunctionalInterface
    public interface Opener {
        TableFile open(Input file) throws IOException;
    }

    /** In place of the one rank that reads: each reads its own share. */
    private static final int EVERY_RANK = -1;

    private final FileKind format;
    private final Opener opener;

    public ParallelReader(FileKind format, Opener opener) {
        this.format = format;
        this.opener = opener;
    }

    /** Collective. */
    public Table read(Communicator world, List<Input> files, ReadOptions options) {
        return files.getFirst().isStream()
                ? readStream(world, files.getFirst(), options)
                : read(world, files, options, EVERY_RANK);
    }

    /** Reads what only one rank can open. That rank reads and sends the shares one at a time. Collective. */
    public Table readOn(Communicator world, int reader, Input source, ReadOptions options) {
        return read(world, List.of(source), options, reader);
    }

    /** Reads what each rank opens for itself, and leaves the rows there. Collective. */
    public Table readOwn(Communicator world, String what) {
        List<Input> sources = IntStream.range(0, world.size())
                .mapToObj(rank -> new Input(Path.of(what + " of rank " + rank), 0))
                .toList();
        var catalog = new Catalog(world, sources, rank -> rank, rank -> inspect(sources.get(rank)));
        long rows = catalog.rows()[world.rank()];
        var share = new RowShare(List.of(new RowShare.Run(world.rank(), 0, rows, 0)), rows);
        var plan = Plan.of(sources, catalog, ReadOptions.DEFAULTS);
        RankCapacity.rows(world, what, rows);
        return read(world, plan, share, share, () -> RankCapacity.agree(world, () -> filled(world, plan, share)));
    }

    /** These formats are read out of order, so rank 0 first copies a stream. */
    private Table readStream(Communicator world, Input stream, ReadOptions options) {
        try (var copy = new StreamCopy(world)) {
            world.onRoot(() -> copy.fill(stream));
            return new ParallelReader(format, _ -> opener.open(copy.input())).readOn(world, 0, stream, options);
        }
    }

    private Table read(Communicator world, List<Input> files, ReadOptions options, int reader) {
        var catalog = new Catalog(
                world,
                files,
                file -> reader == EVERY_RANK ? (int) ((long) file * world.size() / files.size()) : reader,
                file -> inspect(files.get(file)));
        var share = RowShare.of(catalog.rows(), world.rank(), world.size());
        var plan = Plan.of(files, catalog, options);
        RankCapacity.rows(world, files.getFirst().name(), share.rows());
        if (reader == EVERY_RANK) {
            return read(world, plan, share, share, () -> RankCapacity.agree(world, () -> filled(world, plan, share)));
        }
        // Rows on disk stay with the one rank that can read them.
        var all = reader == world.rank() ? RowShare.of(catalog.rows(), 0, 1) : new RowShare(List.of(), 0);
        return read(world, plan, share, all, () -> {
            List<Sink> sinks = RankCapacity.agree(
                    world, () -> reader == world.rank() ? filled(world, plan, share) : allocate(world, plan, share));
            for (int rank = 0; rank < world.size(); rank++) {
                if (rank != reader) {
                    var theirs = RowShare.of(catalog.rows(), rank, world.size());
                    handOver(
                            world,
                            reader,
                            rank,
                            RankCapacity.agree(
                                    world, () -> world.rank() == reader ? filled(world, plan, theirs) : sinks));
                }
            }
            return sinks;
        });
    }

    /** Has {@code fill} put one share in memory if there is room, and otherwise copies the other to disk. Collective. */
    private Table read(Communicator world, Plan plan, RowShare inMemory, RowShare onDisk, Supplier<List<Sink>> fill) {
        long text = plan.kinds.stream()
                .filter(kind -> kind.heldAs == ColumnType.TEXT)
                .count();
        long numbers = plan.kinds.size() - text;
        try {
            if (PieceSize.fitsWhole(world, RankCapacity.bytes((int) inMemory.rows(), numbers, text))) {
                List<Sink> sinks = fill.get();
                refuseRoundedIntegers(world, plan, j -> sinks.get(j).roundsIntegers());
                return table(
                        world,
                        plan,
                        inMemory,
                        Sink.finish(world, sinks).stream()
                                .map(column -> Pieces.of(column, column.size()))
                                .toList());
            }
        } catch (RankCapacity.Exceeded _) {
            // The text is too large for memory after all.
        }
        String name = plan.files.getFirst().name();
        RankCapacity.requireScratch(world, name, RankCapacity.rows(world, name, onDisk.rows()), numbers, text);
        var copy = new SpooledShare(world, onDisk, plan.kinds, (file, action) -> open(plan, file, action));
        refuseRoundedIntegers(world, plan, copy.rounded()::get);
        return table(world, plan, onDisk, copy.columns());
    }

    private static void handOver(Communicator world, int from, int to, List<Sink> sinks) {
        Communicator channel = ColumnTransfer.channel(world);
        for (Sink sink : sinks) {
            if (world.rank() == from) {
                sink.send(channel, to);
            } else if (world.rank() == to) {
                sink.receive(channel, from);
            }
        }
    }

    private Catalog.Entry inspect(Input input) {
        return format.guard(input.name(), () -> {
            try (TableFile file = opener.open(input)) {
                Limits.check(file.fields().size(), Limits.MAX_COLUMNS, "columns");
                return new Catalog.Entry(file.fields(), Limits.check(file.rows(), Limits.MAX_ROWS_PER_FILE, "rows"));
            }
        });
    }

    /** The columns to read. */
    private record Plan(List<Input> files, Catalog catalog, List<String> names, List<Kind> kinds) {
        static Plan of(List<Input> files, Catalog catalog, ReadOptions options) {
            List<String> names = options.select(catalog.names());
            return new Plan(
                    files, catalog, names, names.stream().map(catalog::kind).toList());
        }
    }

    private Table table(Communicator world, Plan plan, RowShare share, List<Pieces<Column>> columns) {
        Map<String, StoredLevels> factors = world.agree(() -> readLevels(plan));
        Table.Builder table = Table.builder(world).rows((int) share.rows()).origins(share.origins(plan.files));
        for (int j = 0; j < columns.size(); j++) {
            StoredLevels levels = factors.get(plan.names.get(j));
            Pieces<Column> column = levels == null ? columns.get(j) : levels.factor(world, columns.get(j));
            table.add(
                    plan.names.get(j),
                    plan.catalog
                            .zone(plan.names.get(j))
                            .map(zone -> column.map(piece -> inZone(piece, zone)))
                            .orElse(column));
        }
        return table.build();
    }

    private static Column inZone(Column times, String zone) {
        return ((NumberColumn) times).inZones(RowZones.of(TextColumn.ofCodes(new int[times.size()], List.of(zone))));
    }

    private static void refuseRoundedIntegers(Communicator world, Plan plan, IntPredicate isRounded) {
        world.agree(() -> {
            for (int j = 0; j < plan.names.size(); j++) {
                String name = plan.names.get(j);
                Optional<String> integers = plan.catalog.fileWith(name, Kind.INTEGER);
                if (plan.kinds.get(j) == Kind.NUMBER && integers.isPresent() && isRounded.test(j)) {
                    throw new TesseraException(
                            "Column '" + Excerpt.of(name) + "' is floating point in "
                                    + plan.catalog.fileWith(name, Kind.NUMBER).orElseThrow() + " but integer in "
                                    + integers.get()
                                    + ", and floating point would alter some of the integers. Store it as one type, or leave it out.");
                }
            }
        });
    }

    /** The factors among the columns, with the dictionaries of the files that this rank inspected. */
    private Map<String, StoredLevels> readLevels(Plan plan) {
        var factors = new LinkedHashMap<String, StoredLevels>();
        for (int j = 0; j < plan.names.size(); j++) {
            Levels levels = plan.catalog.levels(plan.names.get(j));
            if (levels != Levels.NONE) {
                factors.put(plan.names.get(j), new StoredLevels(plan.kinds.get(j), levels));
            }
        }
        for (Input input : factors.isEmpty() ? List.<Input>of() : plan.catalog.inspected()) {
            format.guard(input.name(), () -> {
                try (TableFile file = opener.open(input)) {
                    int[] positions = Catalog.positions(file.fields(), List.copyOf(factors.keySet()));
                    int next = 0;
                    for (StoredLevels levels : factors.values()) {
                        levels.add(file, positions[next++]);
                    }
                    return factors;
                }
            });
        }
        return factors;
    }

    private List<Sink> filled(Communicator world, Plan plan, RowShare share) {
        List<Sink> sinks = allocate(world, plan, share);
        try (var _ = Phase.of("", Phase.Counted.VALUES, share.rows() * sinks.size())) {
            share.runs()
                    .forEach(run -> open(
                            plan,
                            run.file(),
                            (file, positions) ->
                                    file.readInto(sinks, positions, run.first(), (int) run.count(), (int) run.at())));
        }
        return sinks;
    }

    private static List<Sink> allocate(Communicator world, Plan plan, RowShare share) {
        IntConsumer memory = RankCapacity.textInMemory(world);
        return plan.kinds.stream()
                .map(kind -> new Sink(kind, (int) share.rows(), memory))
                .toList();
    }

    private void open(Plan plan, int index, SpooledShare.Action action) {
        Input input = plan.files.get(index);
        format.guard(input.name(), () -> {
            try (TableFile file = opener.open(input)) {
                action.run(file, Catalog.positions(file.fields(), plan.names));
                return input;
            }
        });
    }
}

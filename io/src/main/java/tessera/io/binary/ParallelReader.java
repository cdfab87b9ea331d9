package tessera.io.binary;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import tessera.comm.Cleanup;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.io.Input;
import tessera.io.ReadOptions;
import tessera.io.binary.DeclaredColumn.Kind;
import tessera.io.binary.DeclaredColumn.Levels;
import tessera.io.file.FileFailure;
import tessera.io.file.RankCapacity;
import tessera.table.Column;
import tessera.table.Table;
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
        var plan = Plan.of(world, sources, catalog, ReadOptions.DEFAULTS);
        return table(world, plan, share, world.agree(() -> filled(plan, share)));
    }

    /** These formats are read out of order, so rank 0 first puts a stream into a temporary file. */
    private Table readStream(Communicator world, Input stream, ReadOptions options) {
        Path copy = world.agree(() -> world.rank() == 0 ? temporaryFile(stream) : stream.path());
        Cleanup cleanup = world.rank() == 0 ? world.deleteOnFailure(copy) : () -> {};
        try {
            world.onRoot(() -> spool(stream, copy));
            return new ParallelReader(format, _ -> opener.open(new Input(copy, Files.size(copy))))
                    .readOn(world, 0, stream, options);
        } finally {
            if (world.rank() == 0) {
                delete(copy);
            }
            cleanup.close();
        }
    }

    private static Path temporaryFile(Input stream) {
        try {
            return Files.createTempFile("tessera-", ".input");
        } catch (IOException e) {
            throw FileFailure.writing("a temporary copy of " + stream.name(), e);
        }
    }

    private static void spool(Input stream, Path copy) {
        try (InputStream in = stream.open();
                OutputStream out = Files.newOutputStream(copy)) {
            in.transferTo(out);
        } catch (IOException e) {
            throw FileFailure.writing("a temporary copy of " + stream.name(), e);
        }
    }

    private static void delete(Path copy) {
        try {
            Files.deleteIfExists(copy);
        } catch (IOException _) {
            // The table, or the failure that led here, matters more than a leftover in the temporary folder.
        }
    }

    private Table read(Communicator world, List<Input> files, ReadOptions options, int reader) {
        var catalog = new Catalog(
                world,
                files,
                file -> reader == EVERY_RANK ? (int) ((long) file * world.size() / files.size()) : reader,
                file -> inspect(files.get(file)));
        var share = RowShare.of(catalog.rows(), world.rank(), world.size());
        var plan = Plan.of(world, files, catalog, options);
        List<Sink> sinks = world.agree(
                () -> reader == EVERY_RANK || reader == world.rank() ? filled(plan, share) : allocate(plan, share));
        for (int rank = 0; reader != EVERY_RANK && rank < world.size(); rank++) {
            if (rank != reader) {
                var theirs = RowShare.of(catalog.rows(), rank, world.size());
                handOver(world, reader, rank, world.agree(() -> world.rank() == reader ? filled(plan, theirs) : sinks));
            }
        }
        return table(world, plan, share, sinks);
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

    /** The columns to read, and the memory that there is for them. */
    private record Plan(List<Input> files, Catalog catalog, List<String> names, List<Kind> kinds, long heap) {
        static Plan of(Communicator world, List<Input> files, Catalog catalog, ReadOptions options) {
            List<String> names = options.select(catalog.names());
            return new Plan(
                    files,
                    catalog,
                    names,
                    names.stream().map(catalog::kind).toList(),
                    world.resources().heapBytes());
        }
    }

    private Table table(Communicator world, Plan plan, RowShare share, List<Sink> sinks) {
        Map<String, StoredLevels> factors = world.agree(() -> {
            refuseRoundedIntegers(plan, sinks);
            return readLevels(plan);
        });
        List<Column> columns = Sink.finish(world, sinks);
        Table.Builder table = Table.builder(world).rows((int) share.rows()).origins(share.origins(plan.files));
        for (int j = 0; j < columns.size(); j++) {
            StoredLevels levels = factors.get(plan.names.get(j));
            table.add(plan.names.get(j), levels == null ? columns.get(j) : levels.factor(world, columns.get(j)));
        }
        return table.build();
    }

    private static void refuseRoundedIntegers(Plan plan, List<Sink> sinks) {
        for (int j = 0; j < sinks.size(); j++) {
            String name = plan.names.get(j);
            Optional<String> integers = plan.catalog.fileWith(name, Kind.INTEGER);
            if (plan.kinds.get(j) == Kind.NUMBER
                    && integers.isPresent()
                    && sinks.get(j).roundsIntegers()) {
                throw new TesseraException(
                        "Column '" + Excerpt.of(name) + "' is floating point in "
                                + plan.catalog.fileWith(name, Kind.NUMBER).orElseThrow() + " but integer in "
                                + integers.get()
                                + ", and floating point would alter some of the integers. Store it as one type, or leave it out.");
            }
        }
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

    private List<Sink> filled(Plan plan, RowShare share) {
        List<Sink> sinks = allocate(plan, share);
        share.runs().forEach(run -> fill(plan.files.get(run.file()), run, plan.names, sinks));
        return sinks;
    }

    private List<Sink> allocate(Plan plan, RowShare share) {
        String name = plan.files.getFirst().name();
        double bytes = (double) share.rows()
                * plan.kinds.stream()
                        .mapToInt(kind -> kind == Kind.TEXT ? Integer.BYTES : Double.BYTES)
                        .sum();
        RankCapacity.require(name, share.rows(), bytes, plan.heap);
        return format.guard(
                name,
                () -> plan.kinds.stream()
                        .map(kind -> new Sink(kind, (int) share.rows()))
                        .toList());
    }

    private void fill(Input input, RowShare.Run run, List<String> names, List<Sink> sinks) {
        format.guard(input.name(), () -> {
            try (TableFile file = opener.open(input)) {
                file.readInto(
                        sinks, Catalog.positions(file.fields(), names), run.first(), (int) run.count(), (int) run.at());
                return sinks;
            }
        });
    }
}

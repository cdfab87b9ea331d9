package tessera.io.binary;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.io.Input;
import tessera.io.ReadOptions;
import tessera.io.binary.Field.Kind;
import tessera.io.binary.TableFile.Target;
import tessera.table.Column;
import tessera.table.Table;

/** Reads files that allow any run of rows to be read, so that each rank gets an equal run however they are divided. */
public final class ParallelReader {
    /** Opens one file of a format. */
    @FunctionalInterface
    public interface Opener {
        TableFile open(Input file) throws IOException;
    }

    private final FileKind format;
    private final Opener opener;

    public ParallelReader(FileKind format, Opener opener) {
        this.format = format;
        this.opener = opener;
    }

    /** Collective. */
    public Table read(Communicator world, List<Input> files, ReadOptions options) {
        var catalog = new Catalog(world, files, file -> look(files.get(file)));
        List<String> names = options.select(catalog.names());
        List<Kind> kinds = names.stream().map(catalog::kind).toList();
        var share = Share.of(catalog.rows(), world.rank(), world.size());
        List<Sink> sinks = world.agree(() -> {
            List<Sink> empty = allocate(world, files.getFirst(), kinds, share.rows());
            share.runs().forEach(run -> fill(files.get(run.file()), run, names, empty));
            return empty;
        });

        List<Column> columns = Sink.finish(world, sinks);
        Table.Builder table = Table.builder(world).rows((int) share.rows()).origins(share.origins(files));
        for (int j = 0; j < names.size(); j++) {
            table.add(names.get(j), columns.get(j));
        }
        return table.build();
    }

    private Catalog.Entry look(Input input) {
        return format.guard(input.name(), () -> {
            try (TableFile file = opener.open(input)) {
                Limits.check(file.fields().size(), Limits.MAX_COLUMNS, "columns");
                return new Catalog.Entry(file.fields(), Limits.check(file.rows(), Limits.MAX_ROWS_PER_FILE, "rows"));
            }
        });
    }

    private List<Sink> allocate(Communicator world, Input input, List<Kind> kinds, long rows) {
        double bytes = (double) rows
                * kinds.stream()
                        .mapToLong(kind -> kind == Kind.TEXT ? Integer.BYTES : Double.BYTES)
                        .sum();
        long heap = world.resources().heapBytes();
        if (rows > Limits.MAX_ROWS_PER_RANK || bytes > heap) {
            throw new TesseraException(String.format(
                    Locale.ROOT,
                    "Cannot read %s: each rank would get %,d rows, which take %,.0f MiB, but has room for at most %,d"
                            + " rows and %,d MiB. Read fewer columns, or use more ranks or more memory (--memory).",
                    input.name(),
                    rows,
                    bytes / 0x1p20,
                    Limits.MAX_ROWS_PER_RANK,
                    heap >> 20));
        }
        return format.guard(
                input.name(),
                () -> kinds.stream().map(kind -> new Sink(kind, (int) rows)).toList());
    }

    private void fill(Input input, Share.Run run, List<String> names, List<Sink> sinks) {
        int at = (int) run.at();
        int count = (int) run.count();
        format.guard(input.name(), () -> {
            try (TableFile file = opener.open(input)) {
                int[] positions = Catalog.positions(file.fields(), names);
                var targets = new ArrayList<Target>();
                for (int j = 0; j < positions.length; j++) {
                    if (file.fields().get(positions[j]).kind() == Kind.EMPTY) {
                        sinks.get(j).setMissing(at, at + count);
                    } else {
                        targets.add(new Target(positions[j], sinks.get(j)));
                    }
                }
                if (!targets.isEmpty()) {
                    file.read(run.first(), count, targets, at);
                }
                return sinks;
            }
        });
    }
}

package tessera.io.binary;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Remedy;
import tessera.comm.Slice;
import tessera.comm.TesseraException;
import tessera.io.Input;
import tessera.io.ReadOption;
import tessera.io.binary.DeclaredColumn.Kind;
import tessera.io.binary.DeclaredColumn.Levels;
import tessera.io.file.FileFailure;
import tessera.table.text.Excerpt;

/** What all ranks know of a table's files before they read any rows: the columns, and each file's number of rows. */
final class Catalog {
    /** What one file declares. */
    record Entry(List<DeclaredColumn> fields, long rows) {}

    /** A schema, and the first file that has it. */
    private record Schema(String file, Map<String, DeclaredColumn> fields) {}

    private final List<Schema> schemas = new ArrayList<>();
    private final List<Input> inspected = new ArrayList<>();
    private final long[] rows;

    /** Each rank opens the files of which it is the inspector, and tells the others each distinct schema once. Collective. */
    Catalog(Communicator world, List<Input> files, IntUnaryOperator inspector, IntFunction<Entry> inspect) {
        rows = new long[files.size()];
        var distinct = new LinkedHashMap<List<DeclaredColumn>, Input>();
        world.agree(() -> {
            for (int file = 0; file < rows.length; file++) {
                if (inspector.applyAsInt(file) == world.rank()) {
                    Entry entry = inspect.apply(file);
                    rows[file] = entry.rows;
                    inspected.add(files.get(file));
                    distinct.putIfAbsent(entry.fields, files.get(file));
                }
            }
        });
        world.allreduce(Slice.of(rows), Op.SUM);
        world.allgatherStrings(encode(distinct)).forEach(this::decode);
    }

    long[] rows() {
        return rows;
    }

    /** The files that this rank opened. Those of lower ranks come earlier in the table. */
    List<Input> inspected() {
        return inspected;
    }

    /** The names in all files, in order of first appearance. */
    List<String> names() {
        return schemas.stream()
                .flatMap(schema -> schema.fields.keySet().stream())
                .distinct()
                .toList();
    }

    /** The kind that holds a column's values from every file. */
    Kind kind(String name) {
        Schema typed = schemas.getFirst();
        Kind kind = Kind.EMPTY;
        for (Schema schema : schemas) {
            DeclaredColumn field = field(schema, name);
            if (kind == Kind.EMPTY) {
                kind = field.kind();
                typed = schema;
            } else if (field.kind() != Kind.EMPTY && field.kind().heldAs != kind.heldAs) {
                throw new TesseraException("Column '" + Excerpt.of(name) + "' is "
                        + field(typed, name).storedAs() + " in " + typed.file + " but " + field.storedAs() + " in "
                        + schema.file + ", so they are not parts of one table.");
            } else if (field.kind() != Kind.EMPTY && field.kind() != kind) {
                kind = switch (kind) {
                    case TEXT, CODES -> Kind.TEXT;
                    case TIME, DURATION -> Kind.DURATION;
                    default -> Kind.NUMBER;
                };
            }
        }
        return kind;
    }

    /** A column is a factor if it is one in any file, and ordered if it is so in all of those. */
    Levels levels(String name) {
        return schemas.stream()
                .map(schema -> field(schema, name).levels())
                .filter(levels -> levels != Levels.NONE)
                .min(Comparator.naturalOrder())
                .orElse(Levels.NONE);
    }

    /** The time zone that all files give a column of date-times, unless that is UTC. */
    Optional<String> zone(String name) {
        List<String> zones = schemas.stream()
                .map(schema -> field(schema, name))
                .filter(field -> field.kind() == Kind.DATE_TIME)
                .map(DeclaredColumn::zone)
                .distinct()
                .toList();
        return zones.stream()
                .filter(zone -> zones.size() == 1 && !zone.isEmpty() && !zone.equals("UTC"))
                .findFirst();
    }

    /** The first file in which a column has this kind. */
    Optional<String> fileWith(String name, Kind kind) {
        return schemas.stream()
                .filter(schema -> field(schema, name).kind() == kind)
                .map(Schema::file)
                .findFirst();
    }

    private static DeclaredColumn field(Schema schema, String name) {
        DeclaredColumn field = schema.fields.get(name);
        if (field == null) {
            throw new TesseraException(FileFailure.subject(schema.file) + " has no column '" + Excerpt.of(name)
                    + "', which other files of the table have. Leave out the column or the file.");
        }
        if (field.kind() == Kind.UNSUPPORTED) {
            throw new TesseraException(
                    "Column '" + Excerpt.of(name) + "' of " + schema.file + " holds " + field.storedAs()
                            + ", which a table cannot.",
                    Remedy.of(ReadOption.COLUMNS).when("To read the other columns"));
        }
        return field;
    }

    /** The position of each name among a file's fields. */
    static int[] positions(List<DeclaredColumn> fields, List<String> names) {
        var index = new HashMap<String, Integer>();
        fields.forEach(field -> index.put(field.name(), index.size()));
        return names.stream()
                .mapToInt(name -> Objects.requireNonNull(index.get(name), "it changed while it was read"))
                .toArray();
    }

    private static List<String> encode(Map<List<DeclaredColumn>, Input> distinct) {
        var words = new ArrayList<String>();
        distinct.forEach((fields, file) -> {
            words.addAll(List.of(file.name(), Integer.toString(fields.size())));
            fields.forEach(field -> words.addAll(List.of(
                    field.name(),
                    field.kind().name(),
                    field.storedAs(),
                    field.levels().name(),
                    field.zone())));
        });
        return words;
    }

    private void decode(List<String> words) {
        for (var word = words.iterator(); word.hasNext(); ) {
            var schema = new Schema(word.next(), new LinkedHashMap<>());
            for (int left = Integer.parseInt(word.next()); left > 0; left--) {
                var field = new DeclaredColumn(
                        word.next(), Kind.valueOf(word.next()), word.next(), Levels.valueOf(word.next()), word.next());
                if (schema.fields.put(field.name(), field) != null) {
                    throw new TesseraException(FileFailure.subject(schema.file) + " has two columns named '"
                            + Excerpt.of(field.name()) + "'. Rename one.");
                }
            }
            schemas.add(schema);
        }
    }
}

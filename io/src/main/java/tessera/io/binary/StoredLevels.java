package tessera.io.binary;

import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tessera.comm.Communicator;
import tessera.io.binary.DeclaredColumn.Kind;
import tessera.io.binary.DeclaredColumn.Levels;
import tessera.table.Categories;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.Pieces;
import tessera.table.TextColumn;

/**
 * Collects the dictionaries that files hold for one column, and makes a factor of its rows. The levels are the {@link
 * Categories#union union} of the dictionaries in file order. Values that no dictionary lists follow: text as it first appears,
 * which is how pyarrow reads it, and numbers ascending.
 */
public final class StoredLevels {
    private final Kind kind;
    private final boolean ordered;
    private final Set<Categories> dictionaries = new LinkedHashSet<>();

    public StoredLevels(Kind kind, Levels levels) {
        this.kind = kind;
        ordered = levels == Levels.ORDERED;
    }

    /** Adds the dictionaries of a file's field. */
    public StoredLevels add(TableFile file, int field) throws IOException {
        if (file.fields().get(field).levels() != Levels.NONE) {
            file.readDictionaries(
                    field,
                    kind,
                    entries -> dictionaries.add(
                            categories(TextColumn.from(entries.finish()).dictionary())));
        }
        return this;
    }

    /** The factor of all ranks' rows and dictionaries. Lower ranks must have added the earlier files. Collective. */
    Pieces<Column> factor(Communicator world, Pieces<Column> rows) {
        var words = new ArrayList<String>();
        for (Categories dictionary : dictionaries) {
            words.add(Integer.toString(dictionary.levels().size()));
            words.addAll(dictionary.levels());
        }
        var all = new LinkedHashSet<Categories>();
        for (List<String> theirs : world.allgatherStrings(words)) {
            for (int at = 0, end; at < theirs.size(); at = end) {
                end = at + 1 + Integer.parseInt(theirs.get(at));
                all.add(categories(theirs.subList(at + 1, end)));
            }
        }
        Pieces<TextColumn> text = rows.map(TextColumn::from);
        Categories listed = union(all);
        Categories levels = extended(
                listed,
                world.allgatherStrings(unlisted(TextColumn.values(text), listed)).stream()
                        .flatMap(List::stream)
                        .toList());
        return text.map(piece -> piece.withCategories(levels));
    }

    /** The factor of these rows and dictionaries alone. */
    public TextColumn factor(Column rows) {
        TextColumn text = TextColumn.from(rows);
        Categories listed = union(dictionaries);
        return text.withCategories(extended(listed, unlisted(text.dictionary().stream(), listed)));
    }

    private Categories union(Set<Categories> parts) {
        return parts.isEmpty() ? categories(List.of()) : Categories.union(List.copyOf(parts));
    }

    private static List<String> unlisted(Stream<String> values, Categories listed) {
        return values.filter(value -> listed.indexOf(value) < 0).distinct().toList();
    }

    private Categories extended(Categories listed, List<String> values) {
        if (values.isEmpty()) {
            return listed;
        }
        Categories more = categories(values);
        boolean isText = more.valueType() == ColumnType.TEXT;
        // Numbers rank themselves. Of text that it does not list, the file does not say how it ranks.
        return Categories.union(
                List.of(listed, isText ? Categories.of(values, false, ColumnType.TEXT) : more.sorted()));
    }

    private Categories categories(List<String> levels) {
        // Whole numbers past 2^63 are text in a table.
        boolean longs = kind == Kind.INTEGER
                && levels.stream().allMatch(level -> new BigInteger(level).bitLength() < Long.SIZE);
        ColumnType whole = longs ? ColumnType.INTEGER : ColumnType.TEXT;
        return Categories.of(levels, ordered, kind == Kind.INTEGER ? whole : kind.heldAs);
    }
}

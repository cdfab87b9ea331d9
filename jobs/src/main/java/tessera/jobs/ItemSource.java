package tessera.jobs;

import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import tessera.io.Tables;
import tessera.jobs.shell.ByteStrings;

/** A list of values from which {@link Each} makes its items. Only rank 0 reads it. */
public final class ItemSource {
    /** Gives the values one by one, as {@link ByteStrings}. */
    @FunctionalInterface
    interface Values extends AutoCloseable {
        Optional<String> next();

        @Override
        default void close() {}
    }

    private final Function<Character, Values> opener;
    private final boolean linked;

    private ItemSource(Function<Character, Values> opener, boolean linked) {
        this.opener = opener;
        this.linked = linked;
    }

    /** The values, each as its {@code toString()} gives it. */
    public static ItemSource of(List<?> values) {
        List<String> words = values.stream().map(String::valueOf).toList();
        return new ItemSource(
                _ -> {
                    Iterator<String> rest = words.iterator();
                    return () -> rest.hasNext() ? Optional.of(ByteStrings.of(rest.next())) : Optional.empty();
                },
                false);
    }

    /** The lines of a file, or of standard input if its name is {@code -}. */
    public static ItemSource lines(Path file) {
        return new ItemSource(delimiter -> new ItemFile(file, delimiter), false);
    }

    public static ItemSource standardInput() {
        return lines(Path.of(Tables.STANDARD_STREAM));
    }

    /** The same values, paired one to one with those of the source before. The shorter of the two decides how many. */
    public ItemSource linked() {
        return new ItemSource(opener, true);
    }

    boolean isLinked() {
        return linked;
    }

    /** @param delimiter what ends a value in a file */
    Values open(char delimiter) {
        return opener.apply(delimiter);
    }
}

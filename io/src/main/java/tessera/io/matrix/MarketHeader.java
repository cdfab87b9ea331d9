package tessera.io.matrix;

import java.util.List;
import java.util.Locale;
import tessera.io.binary.FileKind.Fault;
import tessera.io.binary.Limits;
import tessera.table.text.Excerpt;

/**
 * What the banner and the size line of a Matrix Market file say.
 *
 * @param entries how many entries the file lists
 */
record MarketHeader(boolean coordinate, boolean pattern, Symmetry symmetry, long rows, long cols, long entries) {
    enum Symmetry {
        GENERAL,
        SYMMETRIC,
        SKEW
    }

    private static final String EXAMPLE = "%%MatrixMarket matrix coordinate real general";

    static MarketHeader parse(String banner, String sizes, long sizesLine) throws Fault {
        List<String> words = checkBanner(banner);
        boolean coordinate = switch (words.get(2)) {
            case "coordinate" -> true;
            case "array" -> false;
            default -> throw unknown(words.get(2), "coordinate or array");
        };
        boolean pattern = switch (words.get(3)) {
            case "pattern" -> true;
            case "real", "double", "integer", "unsigned-integer" -> false;
            case "complex" -> throw new Fault("its entries are complex, and a matrix holds only real numbers");
            default -> throw unknown(words.get(3), "real, integer or pattern");
        };
        Symmetry symmetry = switch (words.get(4)) {
            case "general" -> Symmetry.GENERAL;
            case "symmetric", "hermitian" -> Symmetry.SYMMETRIC;
            case "skew-symmetric" -> Symmetry.SKEW;
            default -> throw unknown(words.get(4), "general, symmetric or skew-symmetric");
        };
        if (pattern && !coordinate) {
            throw unknown("pattern", "real or integer, since it is an array");
        }

        List<String> numbers = words(sizes);
        if (numbers.size() != (coordinate ? 3 : 2) || !numbers.stream().allMatch(n -> n.matches("[0-9]{1,18}"))) {
            throw new Fault("line " + sizesLine + " should give the numbers of rows"
                    + (coordinate ? ", columns and entries" : " and columns") + ", but is '" + Excerpt.of(sizes) + "'");
        }
        long rows = Limits.check(Long.parseLong(numbers.get(0)), Limits.MAX_ROWS_PER_FILE, "rows");
        long cols = Limits.check(Long.parseLong(numbers.get(1)), Limits.MAX_ROWS_PER_FILE, "columns");
        if (symmetry != Symmetry.GENERAL && rows != cols) {
            throw new Fault("it is marked " + words.get(4) + " but is " + rows + " x " + cols + ", not square");
        }
        long entries = coordinate ? Long.parseLong(numbers.get(2)) : arrayEntries(rows, cols, symmetry);
        return new MarketHeader(coordinate, pattern, symmetry, rows, cols, entries);
    }

    /** Returns the banner's five words. */
    static List<String> checkBanner(String banner) throws Fault {
        List<String> words = words(banner.toLowerCase(Locale.ROOT));
        if (words.size() != 5
                || !words.get(0).matches("%%?matrixmarket")
                || !words.get(1).equals("matrix")) {
            throw new Fault("it should start with a line such as '" + EXAMPLE + "', but starts with '"
                    + Excerpt.of(banner) + "'");
        }
        return words;
    }

    /** In an array, the first row that is listed in a column. */
    long top(long col) {
        return switch (symmetry) {
            case GENERAL -> 0;
            case SYMMETRIC -> col;
            case SKEW -> col + 1;
        };
    }

    /** In an array, how many entries are listed before a column. */
    long entriesBefore(long col) {
        return symmetry == Symmetry.GENERAL ? col * rows : col * (rows - top(0)) - col * (col - 1) / 2;
    }

    /** In an array, the column of the entry with this index. */
    long columnOf(long entry) {
        long low = 0;
        for (long high = cols; high - low > 1; ) {
            long middle = (low + high) / 2;
            if (entriesBefore(middle) <= entry) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static long arrayEntries(long rows, long cols, Symmetry symmetry) throws Fault {
        if ((double) rows * (double) cols > 0x1p60) {
            throw new Fault("it claims to list all of " + rows + " x " + cols + " entries, which no file can");
        }
        return switch (symmetry) {
            case GENERAL -> rows * cols;
            case SYMMETRIC -> rows * (rows + 1) / 2;
            case SKEW -> rows * (rows - 1) / 2;
        };
    }

    private static List<String> words(String line) {
        return List.of(line.strip().split("\\s+", -1));
    }

    private static Fault unknown(String word, String choices) {
        return new Fault("its first line says '" + Excerpt.of(word) + "' where it should say " + choices);
    }
}

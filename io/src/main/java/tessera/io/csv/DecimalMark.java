package tessera.io.csv;

import java.util.List;
import java.util.Optional;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.io.file.FileFailure;

/**
 * A file's one decimal mark.
 *
 * @param mark {@link PlainNumber#NO_MARK} if no value has shown it
 */
record DecimalMark(char mark, boolean isStated, char separator) {
    /**
     * The mark that a file's columns of numbers need. If some need a point and others a comma, a comma-separated file has
     * points, since "1,2" is then a list; any other takes the mark that more values need.
     *
     * @param misfits for each column, how many of its values are no numbers with a point, then how many with a comma
     */
    static char needed(long[] misfits, char separator) {
        long points = 0;
        long commas = 0;
        for (int at = 0; at < misfits.length; at += 2) {
            points += misfits[at] == 0 ? misfits[at + 1] : 0;
            commas += misfits[at + 1] == 0 ? misfits[at] : 0;
        }
        if (points == commas) {
            return points == 0 ? PlainNumber.NO_MARK : usual(separator);
        }
        return points > commas || (points > 0 && separator == ',') ? '.' : ',';
    }

    /** Semicolons are how spreadsheets save CSV where the comma is the decimal mark. */
    private static char usual(char separator) {
        return separator == ';' ? ',' : '.';
    }

    boolean isKnown() {
        return mark != PlainNumber.NO_MARK;
    }

    char presumed() {
        return isKnown() ? mark : usual(separator);
    }

    /** Whether a mark that some values need, if they need any, is the one presumed. */
    boolean isPresumed(char needed) {
        return needed == PlainNumber.NO_MARK || needed == presumed();
    }

    /** Files with different separators were saved apart, so one's mark says nothing of another's 1.500. Collective. */
    void checkFiles(Communicator world, List<InputSplit> splits) {
        if (world.any(splits.stream().anyMatch(split -> split.layout().dialect().separator() != separator))) {
            world.agree(() ->
                    splits.forEach(split -> check(split.layout(), split.file().name())));
        }
    }

    private void check(FileLayout layout, String file) {
        char own =
                new DecimalMark(layout.decimalMark(), isStated, layout.dialect().separator()).presumed();
        if (layout.hasMarks() && own != presumed()) {
            throw new TesseraException(
                    FileFailure.subject(file) + " seems to have decimal " + (own == '.' ? "points" : "commas")
                            + ", unlike other files of the table. Convert each file on its own first.");
        }
    }

    /** Decimal commas between commas are in doubt until no row of any column shows a point. */
    boolean mayBeOfLists() {
        return mark == ',' && separator == ',';
    }

    boolean allows(char other) {
        return !isKnown() || mark == other;
    }

    /** The mark for the fast path: one that {@link #settle} would choose for any plain number that has it. */
    char forPlainNumbers() {
        return settle(presumed() == '.', presumed() == ',').orElse(PlainNumber.NO_MARK);
    }

    /** The mark of a column whose values, like 1,234, all read both ways; empty if choosing would be a guess. */
    Optional<Character> settle(boolean hasPoints, boolean hasCommas) {
        boolean isClear = switch (mark) {
            case '.' -> true;
            case ',' -> separator == ';' || (hasCommas && separator != ',');
            default -> hasPoints && separator != ';';
        };
        return isStated || (isClear && !(hasPoints && hasCommas)) ? Optional.of(presumed()) : Optional.empty();
    }
}

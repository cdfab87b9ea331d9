package tessera.io.csv;

import java.util.Optional;

/**
 * What the options and the first rows of a file say about its decimal mark. A column's own values come first; this
 * decides only a column in which every value, like 1,234, reads both ways.
 *
 * @param proven as in {@link Layout#provenMark}
 */
record DecimalMarks(Optional<Character> stated, char proven, char separator) {
    boolean allows(char mark) {
        return stated.orElse(mark) == mark;
    }

    /** The mark to assume while parsing: one that {@link #settle} would choose for any plain number that has it. */
    char likely() {
        return stated.orElse(settle(true, false)
                .filter(mark -> mark == '.')
                .or(() -> settle(false, true).filter(mark -> mark == ','))
                .orElse(PlainNumber.NO_MARK));
    }

    /** The mark of a column whose values read both ways and hold points, commas or both; empty if that is a guess. */
    Optional<Character> settle(boolean hasPoints, boolean hasCommas) {
        // Semicolons are how spreadsheets save CSV where the comma is the decimal mark.
        boolean continental = separator == ';';
        if (hasPoints && hasCommas) {
            return Optional.empty();
        }
        if (proven == '.' || (hasPoints && proven != ',' && !continental)) {
            return Optional.of('.');
        }
        return proven == ',' && (continental || (hasCommas && separator != ',')) ? Optional.of(',') : Optional.empty();
    }
}

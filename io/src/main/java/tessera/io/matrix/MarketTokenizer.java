package tessera.io.matrix;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.util.Locale;
import tessera.io.binary.FileKind.Fault;
import tessera.table.text.Excerpt;

/** A cursor over whole lines of blank-separated words, which passes over empty lines and those that start with %. */
final class MarketTokenizer {
    private static final int LONGEST_INDEX = 18;

    private final byte[] text;
    private final int end;
    private int at;
    private int wordStart;
    private long line;

    /** The lines in {@code text[from, to)}, of which the first has the number {@code line}. */
    MarketTokenizer(byte[] text, int from, int to, long line) {
        this.text = text;
        this.at = from;
        this.end = to;
        this.line = line;
    }

    /** Whether a line ends with the byte at {@code i}: a line feed, or a carriage return that none follows. */
    static boolean endsLine(byte[] text, int i, int end) {
        return text[i] == '\n' || (text[i] == '\r' && (i + 1 == end || text[i + 1] != '\n'));
    }

    long line() {
        return line;
    }

    /** Moves to the next word, on this line or a later one. False if there is none. */
    boolean nextWord() {
        while (!nextWordInLine()) {
            while (at < end && !endsLine(text, at, end)) {
                at++;
            }
            if (at == end) {
                return false;
            }
            at++;
            line++;
        }
        return true;
    }

    /** Moves to the next word of this line. False if there is none before its end or a comment. */
    boolean nextWordInLine() {
        while (at < end && (text[at] == ' ' || text[at] == '\t')) {
            at++;
        }
        if (at == end || text[at] == '\n' || text[at] == '\r' || text[at] == '%') {
            return false;
        }
        wordStart = at;
        while (at < end && text[at] != ' ' && text[at] != '\n' && text[at] != '\r' && text[at] != '\t') {
            at++;
        }
        return true;
    }

    /** The word as an index that counts from 1 to {@code length}, less 1. */
    long index(long length, String what) throws Fault {
        long value = 0;
        boolean digits = at - wordStart <= LONGEST_INDEX;
        for (int i = wordStart; i < at && digits; i++) {
            digits = text[i] >= '0' && text[i] <= '9';
            value = 10 * value + (text[i] - '0');
        }
        if (!digits || value < 1 || value > length) {
            throw fault(
                    "has the " + what + " '" + Excerpt.of(word()) + "', but " + what + "s count from 1 to " + length);
        }
        return value - 1;
    }

    double number() throws Fault {
        // Java would take a letter at the end for a type suffix, as in 1d.
        byte last = text[at - 1];
        if ((last >= '0' && last <= '9') || last == '.') {
            try {
                return JavaDoubleParser.parseDouble(text, wordStart, at - wordStart);
            } catch (NumberFormatException _) {
                return rareNumber();
            }
        }
        return rareNumber();
    }

    /** Fortran's 1D+00, and the spellings of what is not finite. */
    private double rareNumber() throws Fault {
        String word = word().toLowerCase(Locale.ROOT);
        if (word.matches("[+-]?+(\\d++\\.?+\\d*+|\\.\\d++)d[+-]?+\\d++")) {
            return Double.parseDouble(word.replace('d', 'e'));
        }
        return switch (word) {
            case "nan", "+nan", "-nan", "na" -> Double.NaN;
            case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            default -> throw fault("has '" + Excerpt.of(word()) + "' where a number such as -1.5e3 should be");
        };
    }

    Fault fault(String what) {
        return new Fault("line " + line + " " + what);
    }

    private String word() {
        return new String(text, wordStart, at - wordStart, UTF_8);
    }
}

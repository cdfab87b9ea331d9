package tessera.io.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.io.ReadOption;

/**
 * Steps through the records of a span: its lines, except that a line break inside quotes does not count. The current
 * record lies whole in {@link #bytes}, followed at {@link #end} by a line break and at least eight more readable bytes.
 */
final class RecordCursor extends BufferSlice {
    static final int MAX_RECORD_BYTES = 64 << 20;
    static final String TOO_LONG = "longer than the limit of " + (MAX_RECORD_BYTES >> 20) + " MiB";

    /** Small enough to stay in a core's own cache between being read and being parsed. */
    static final int READ_BYTES = 1 << 17;

    private static final int SLACK = 40;
    private static final byte DOS_END_OF_FILE = 0x1a;
    private static final int BYTE_ORDER_MARK = 0xbfbbef;
    private static final long ONES = 0x0101_0101_0101_0101L;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final TextSpan span;
    private final Dialect dialect;
    private long offset;
    private int filled;
    private int following;
    private long line;
    private long nextLine;

    /** The span starts with a record, on line {@code firstLine}. */
    RecordCursor(TextSpan span, Dialect dialect, long firstLine) {
        this.span = span;
        this.dialect = dialect;
        this.bytes = new byte[Math.clamp(span.end() - span.start(), 1, READ_BYTES) + SLACK];
        this.offset = span.start();
        this.nextLine = firstLine;
    }

    /** The eight bytes from {@code at}, with the first in the lowest place. */
    static long word(byte[] bytes, int at) {
        return (long) WORDS.get(bytes, at);
    }

    /** Moves to the next record, if there is one. */
    boolean next() {
        if (nextPosition() >= span.end()) {
            return false;
        }
        start = following;
        line = nextLine;
        while (start == filled || !findEnd(dialect.quotes())) {
            refill();
        }
        return true;
    }

    /** Moves past the next line break, whether or not it is inside quotes. */
    void skipLine() {
        start = following;
        while (nextPosition() < span.end() && (start == filled || !findEnd(false))) {
            refill();
        }
        nextLine = line;
    }

    Dialect dialect() {
        return dialect;
    }

    long line() {
        return line;
    }

    long nextLine() {
        return nextLine;
    }

    long position() {
        return offset + start;
    }

    long nextPosition() {
        return offset + following;
    }

    /** As the start of a sentence. */
    String place() {
        return "Line " + line + " of " + span.name();
    }

    /**
     * Whether the record is no row at all: only spaces and separators, or several fields that are all {@code ""}. Any
     * other use of {@code ""} marks a row whose values are all missing.
     */
    boolean isBlank() {
        int separators = 0;
        int emptyQuotes = 0;
        int at = start;
        while (at < end) {
            byte value = bytes[at++];
            if (value == dialect.separator()) {
                separators++;
            } else if (value == '"' && bytes[at] == '"' && dialect.quotes()) {
                emptyQuotes++;
                at++;
            } else if (value != ' ' && value != '\t' && value != DOS_END_OF_FILE) {
                return false;
            }
        }
        return emptyQuotes == 0 || (separators > 0 && emptyQuotes == separators + 1);
    }

    /** The record without a byte order mark, a character for each byte. */
    String text() {
        int from = afterByteOrderMark();
        return new String(bytes, from, end - from, ISO_8859_1);
    }

    /** Whether this is the record's {@link #text}, and not empty. Nearly all records differ in length or at once. */
    boolean spells(String text) {
        int from = afterByteOrderMark();
        return end - from == text.length() && from < end && bytes[from] == (byte) text.charAt(0) && text().equals(text);
    }

    private int afterByteOrderMark() {
        return (word(bytes, start) & 0xffffff) == BYTE_ORDER_MARK && end - start >= 3 ? start + 3 : start;
    }

    /** Returns false if the buffer may not yet hold all of the record. */
    private boolean findEnd(boolean heedQuotes) {
        boolean more = offset + filled < span.end();
        int innerBreaks = 0;
        int at = nextQuoteOrBreak(start);
        while (bytes[at] == '"') {
            if (heedQuotes && opensField(at)) {
                int close = closingQuote(at);
                if (more && close + 1 >= filled) {
                    return false;
                }
                int breaks = breaksBetween(at, close);
                checkClosing(close, breaks, line + innerBreaks);
                innerBreaks += breaks;
                at = close;
            }
            at = nextQuoteOrBreak(at + 1);
        }
        if (more && at + 1 >= filled) {
            return false;
        }
        end = at;
        following = Math.min(filled, at + (bytes[at] == '\r' && bytes[at + 1] == '\n' ? 2 : 1));
        nextLine = line + innerBreaks + 1;
        return true;
    }

    /** Looks at eight bytes a step. The line break that {@link #refill} puts after the text stops it. */
    private int nextQuoteOrBreak(int from) {
        byte[] text = bytes;
        int at = from;
        // All three sort below the digits, so numbers can be passed over with a cheaper test.
        while (((belowHash(word(text, at))
                                | belowHash(word(text, at + 8))
                                | belowHash(word(text, at + 16))
                                | belowHash(word(text, at + 24)))
                        & (ONES << 7))
                == 0) {
            at += 4 * Long.BYTES;
        }
        for (; ; at += Long.BYTES) {
            long word = word(text, at);
            long hits = (firstMatch(word, '\n') | firstMatch(word, '\r') | firstMatch(word, '"')) & (ONES << 7);
            if (hits != 0) {
                return at + (Long.numberOfTrailingZeros(hits) >>> 3);
            }
        }
    }

    /** Sets the top bit of some byte if any is below '#'. */
    private static long belowHash(long word) {
        return (word - ONES * '#') & ~word;
    }

    /** Sets the top bit of the lowest byte that equals {@code wanted}, and of none below it. */
    private static long firstMatch(long word, char wanted) {
        long difference = word ^ (ONES * wanted);
        return (difference - ONES) & ~difference;
    }

    private boolean opensField(int quote) {
        int at = quote - 1;
        while (at >= start && !dialect.endsField(bytes[at]) && dialect.isPadding(bytes[at])) {
            at--;
        }
        return at < start || dialect.endsField(bytes[at]);
    }

    /** The index of the quote that closes the one at {@code open}, or {@link #filled} if the buffer has none. */
    private int closingQuote(int open) {
        int at = open + 1;
        while (at < filled) {
            if (dialect.isEscape(bytes, at)) {
                at += 2;
            } else if (bytes[at] == '"') {
                return at;
            } else {
                at++;
            }
        }
        return filled;
    }

    private int breaksBetween(int from, int to) {
        int breaks = 0;
        for (int at = nextQuoteOrBreak(from + 1); at < to; at = nextQuoteOrBreak(at + 1)) {
            if (bytes[at] == '\n' || (bytes[at] == '\r' && bytes[at + 1] != '\n')) {
                breaks++;
            }
        }
        return breaks;
    }

    /** Text after a closing quote is harmless within a line. After several lines, the quote has swallowed rows. */
    private void checkClosing(int close, int breaks, long openingLine) {
        int at = close + 1;
        while (at < filled && !dialect.endsField(bytes[at]) && dialect.isPadding(bytes[at])) {
            at++;
        }
        boolean endsField = at >= filled || dialect.endsField(bytes[at]) || bytes[at] == '\n' || bytes[at] == '\r';
        if (!endsField && bytes[close - 1] == '\\' && !dialect.backslashEscapes()) {
            throw new TesseraException(
                    "Line " + openingLine + " of " + span.name() + " has a backslash before a quote.",
                    Remedy.of(ReadOption.BACKSLASH_ESCAPES).when("If that escapes the quote"));
        }
        if (close == filled || (!endsField && breaks > 0)) {
            throw new TesseraException(
                    "Line " + openingLine + " of " + span.name()
                            + " opens a quote that is never closed. Correct the line, or check whether the file was cut short.",
                    StrayQuotes.AS_TEXT);
        }
    }

    private void refill() {
        int kept = filled - start;
        if (kept > MAX_RECORD_BYTES) {
            throw new TesseraException(place() + " is " + TOO_LONG + ". Is a closing quote missing?");
        }
        System.arraycopy(bytes, start, bytes, 0, kept);
        if (2 * kept > bytes.length - SLACK) {
            bytes = Arrays.copyOf(bytes, Math.min(4 * kept, MAX_RECORD_BYTES + 2) + SLACK);
        }
        offset += start;
        start = 0;
        following = 0;
        filled = kept + span.read(offset + kept, bytes, kept, bytes.length - SLACK - kept);
        bytes[filled] = '\n';
    }
}

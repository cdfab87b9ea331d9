package tessera.io.csv;

/**
 * One field of the current record of a {@link RecordCursor}, without its quotes, escapes and surrounding spaces. After it come
 * at least eight bytes, of which the first is no part of a number.
 */
final class FieldCursor extends BufferSlice {
    private final RecordCursor records;
    private final Dialect dialect;
    private byte[] unescaped = new byte[0];
    private boolean quoted;

    FieldCursor(RecordCursor records) {
        this.records = records;
        this.dialect = records.dialect();
    }

    /**
     * Reads the field that starts at an index of the record's bytes.
     *
     * @return where the next one starts, which after the last field is past the record's end
     */
    int read(int from) {
        byte[] text = records.bytes();
        int first = skipPadding(text, from);
        int after = first;
        quoted = false;
        if (text[first] == '"' && dialect.quotes()) {
            int escapes = 0;
            int close = first + 1;
            for (; text[close] != '"' || dialect.isEscape(text, close); close++) {
                if (dialect.isEscape(text, close)) {
                    escapes++;
                    close++;
                }
            }
            after = dialect.splitsAtBlanks() ? close + 1 : skipPadding(text, close + 1);
            quoted = after == records.end() || dialect.endsField(text[after]);
            if (quoted && escapes > 0) {
                unescape(text, first + 1, close);
            } else if (quoted) {
                set(text, first + 1, close);
            }
        }
        if (!quoted) {
            for (int limit = records.end(); after < limit && !dialect.endsField(text[after]); ) {
                after++;
            }
            int last = after;
            while (last > first && dialect.isPadding(text[last - 1])) {
                last--;
            }
            set(text, first, last);
        }
        return dialect.splitsAtBlanks() && skipPadding(text, after) == records.end() ? records.end() + 1 : after + 1;
    }

    boolean isQuoted() {
        return quoted;
    }

    boolean isEmpty() {
        return start == end;
    }

    boolean isNa() {
        return end - start == 2 && bytes[start] == 'N' && bytes[start + 1] == 'A';
    }

    String text() {
        return CellText.decode(bytes, start, end);
    }

    private int skipPadding(byte[] text, int from) {
        int at = from;
        while (dialect.isPadding(text[at])) {
            at++;
        }
        return at;
    }

    private void unescape(byte[] text, int from, int to) {
        if (unescaped.length < to - from + 2 * Long.BYTES) {
            unescaped = new byte[to - from + 2 * Long.BYTES];
        }
        int length = 0;
        int at = from;
        while (at < to) {
            at += dialect.isEscape(text, at) ? 1 : 0;
            unescaped[length++] = text[at++];
        }
        unescaped[length] = '"';
        set(unescaped, 0, length);
    }

    private void set(byte[] text, int from, int to) {
        bytes = text;
        start = from;
        end = to;
        while (start < end && text[start] == ' ') {
            start++;
        }
        while (start < end && text[end - 1] == ' ') {
            end--;
        }
    }
}

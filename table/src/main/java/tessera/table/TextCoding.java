package tessera.table;

import static tessera.table.TextColumn.MISSING;

import java.util.Arrays;
import tessera.table.text.Utf8List;

/**
 * The rows of a text column as indices into a list. Selecting or joining rows leaves entries that repeat or go unused,
 * since many columns are moved again or dropped before anybody asks for their dictionary.
 *
 * @param isDictionary whether the entries are just the distinct values, in order of first appearance
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record TextCoding(int[] codes, Utf8List entries, boolean isDictionary) {
    /** The rows of a column may share with it a list that is up to this many times as long as they are. */
    private static final int MOST_ENTRIES_PER_ROW = 8;

    /** Some rows of a column with these entries. Cutting it into many small groups must not cost the whole list each time. */
    static TextCoding subset(int[] codes, Utf8List entries) {
        var subset = new TextCoding(codes, entries, false);
        return codes.length >= Math.ceilDiv(entries.size(), MOST_ENTRIES_PER_ROW) ? subset : subset.hashed();
    }

    /** The rows of columns that were put end to end. A short list loses its repeats, or every later slice would have to hash its rows. */
    static TextCoding joined(int[] codes, Utf8List entries) {
        if (entries.size() > codes.length / MOST_ENTRIES_PER_ROW) {
            return new TextCoding(codes, entries, false);
        }
        var distinct = new Utf8List.Builder();
        var newCodes = new int[entries.size()];
        Arrays.setAll(newCodes, code -> distinct.code(entries, code));
        for (int row = 0; row < codes.length; row++) {
            codes[row] = codes[row] == MISSING ? MISSING : newCodes[codes[row]];
        }
        return new TextCoding(codes, distinct.build(), false);
    }

    TextCoding toDictionary() {
        return entries.isDistinct() ? renumbered() : hashed();
    }

    /** As short as the rows call for, before a copy of the entries is made. */
    TextCoding trimmed() {
        return isDictionary || entries.size() <= codes.length / MOST_ENTRIES_PER_ROW ? this : renumbered();
    }

    /** With only the entries that are used, in order of first appearance. */
    private TextCoding renumbered() {
        var newCodes = new int[codes.length];
        var codePlusOne = new int[entries.size()];
        var used = new int[Math.min(codes.length, entries.size())];
        int count = 0;
        boolean same = true;
        for (int row = 0; row < codes.length; row++) {
            int code = codes[row];
            if (code != MISSING && codePlusOne[code] == 0) {
                same &= code == count;
                used[count++] = code;
                codePlusOne[code] = count;
            }
            newCodes[row] = code == MISSING ? MISSING : codePlusOne[code] - 1;
        }
        return same && count == entries.size()
                ? new TextCoding(codes, entries, entries.isDistinct())
                : new TextCoding(newCodes, entries.take(used, count), entries.isDistinct());
    }

    private TextCoding hashed() {
        var dictionary = new Utf8List.Builder();
        var newCodes = new int[codes.length];
        for (int row = 0; row < codes.length; row++) {
            newCodes[row] = codes[row] == MISSING ? MISSING : dictionary.code(entries, codes[row]);
        }
        return new TextCoding(newCodes, dictionary.build(), true);
    }
}

package tessera.table;

import static tessera.table.TextColumn.MISSING;

import java.util.ArrayList;
import java.util.List;
import tessera.table.text.DistinctStrings;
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

    /** The lists of more parts than this are merged, lest text that recurs in each outgrow the one array that holds it. */
    private static final int MOST_APPENDED = 16;

    /** Some rows of a column with these entries. Cutting it into many small groups must not cost the whole list each time. */
    static TextCoding subset(int[] codes, Utf8List entries) {
        var subset = new TextCoding(codes, entries, false);
        return codes.length >= Math.ceilDiv(entries.size(), MOST_ENTRIES_PER_ROW) ? subset : subset.hashed();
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
        return merged(List.of(this), codes.length);
    }

    /** The rows of some parts, end to end. Short lists lose their repeats, or every later slice would have to hash its rows. */
    static TextCoding concat(List<TextCoding> parts, int size) {
        long listed = parts.stream().mapToLong(part -> part.entries.size()).sum();
        if (parts.size() > MOST_APPENDED || listed <= size / MOST_ENTRIES_PER_ROW) {
            return merged(parts, size);
        }
        var codes = new int[size];
        var entries = new ArrayList<Utf8List>();
        int at = 0;
        int before = 0;
        for (TextCoding part : parts) {
            TextCoding rows = part.trimmed();
            for (int code : rows.codes) {
                codes[at++] = code == MISSING ? MISSING : code + before;
            }
            entries.add(rows.entries);
            before += rows.entries.size();
        }
        return new TextCoding(codes, Utf8List.concat(entries), false);
    }

    /** With one dictionary. Where a part has more rows than entries, each entry is hashed only once. */
    private static TextCoding merged(List<TextCoding> parts, int size) {
        var dictionary = new Utf8List.Builder();
        var codes = new int[size];
        int at = 0;
        for (TextCoding part : parts) {
            var codePlusOne = new int[part.entries.size() < part.codes.length ? part.entries.size() : 0];
            for (int code : part.codes) {
                if (code == MISSING || code >= codePlusOne.length) {
                    codes[at++] = code == MISSING ? MISSING : dictionary.code(part.entries, code);
                    continue;
                }
                if (codePlusOne[code] == 0) {
                    codePlusOne[code] = dictionary.code(part.entries, code) + 1;
                }
                codes[at++] = codePlusOne[code] - 1;
            }
        }
        return new TextCoding(codes, dictionary.build(), true);
    }

    /** About how much memory a copy of the rows takes. It has no more entries than rows, however long a list they share. */
    double bytes() {
        double share = Math.min(1, (double) codes.length / Math.max(1, entries.size()));
        return (double) Integer.BYTES * codes.length + share * DistinctStrings.bytes(entries);
    }
}

package tessera.io;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tessera.comm.TesseraException;

/** Some of a file's lines, counted from 1. */
public final class LineSet {
    static final LineSet NONE = new LineSet(List.of());

    private static final Pattern RANGE = Pattern.compile("\\s*([1-9]\\d{0,17})(-([1-9]\\d{0,17})?)?\\s*");

    private record Range(long first, long last) {}

    private final List<Range> ranges;

    private LineSet(List<Range> ranges) {
        this.ranges = ranges;
    }

    static LineSet parse(String text) {
        var ranges = new ArrayList<Range>();
        for (String part : text.split(",", -1)) {
            Matcher range = RANGE.matcher(part);
            if (!range.matches()) {
                throw malformed(text);
            }
            long first = Long.parseLong(range.group(1));
            long last = range.group(2) == null
                    ? first
                    : range.group(3) == null ? Long.MAX_VALUE : Long.parseLong(range.group(3));
            if (last < first) {
                throw malformed(text);
            }
            ranges.add(new Range(first, last));
        }
        return new LineSet(ranges);
    }

    private static TesseraException malformed(String text) {
        return new TesseraException(
                "'" + text + "' is no list of lines. Write it as in 2,100-102,900- and count from 1.");
    }

    public boolean isEmpty() {
        return ranges.isEmpty();
    }

    public boolean contains(long line) {
        // A reader asks for every row, and an iterator is an allocation until this is fully compiled.
        for (int k = 0; k < ranges.size(); k++) {
            if (ranges.get(k).first <= line && line <= ranges.get(k).last) {
                return true;
            }
        }
        return false;
    }
}

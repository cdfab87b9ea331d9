package tessera.jobs.shell;

import java.util.List;

/**
 * The input of one job. All strings are {@link ByteStrings}.
 *
 * @param number the job's number, from 1
 * @param header the names of the columns, or none
 * @param rows usually one, with a value for each source or column
 * @param slot the job slot in which it runs, from 1
 */
public record Item(long number, List<String> header, List<List<String>> rows, int slot) {
    public Item inSlot(int other) {
        return new Item(number, header, rows, other);
    }

    /** The values of all rows. */
    public List<String> values() {
        return rows.size() == 1
                ? rows.getFirst()
                : rows.stream().flatMap(List::stream).toList();
    }

    /** What identifies the job in tagged output and in messages. */
    public String tag() {
        return String.join(" ", values());
    }
}

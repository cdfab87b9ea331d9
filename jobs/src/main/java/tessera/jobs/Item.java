package tessera.jobs;

import java.util.List;

/**
 * What one job of {@code each} is about.
 *
 * @param number from 1
 * @param values one for each source or column, as {@link Raw} strings
 */
record Item(long number, List<String> values) {
    String tag() {
        return String.join(" ", values);
    }
}

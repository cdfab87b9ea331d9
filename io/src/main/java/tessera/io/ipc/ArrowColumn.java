package tessera.io.ipc;

import java.util.List;
import java.util.Optional;
import tessera.io.binary.DeclaredColumn;
import tessera.io.binary.Scalar;

/**
 * A column of a table, and the way to it in a record batch.
 *
 * @param runs the run-end encoded arrays that hold the array, outermost first
 * @param path the structs that hold the array within the innermost of those, and then the array itself
 * @param dictionary present if the array holds indices into a dictionary, which then holds the {@code values}
 */
public record ArrowColumn(
        DeclaredColumn field, List<RunEnds> runs, List<Place> path, ValueLayout values, Optional<Indices> dictionary) {
    /** An array's place in a batch: how many arrays, fixed buffers and arrays of views come before it. */
    record Place(int node, int buffers, int views) {
        static final Place FIRST = new Place(0, 0, 0);

        int firstBuffer(ArrowBatch batch) {
            int index = buffers;
            for (int view = 0; view < views; view++) {
                index += batch.textBuffers(view);
            }
            return index;
        }
    }

    record Indices(long dictionaryId, Scalar type) {}

    /**
     * A run-end encoded array, whose value k stands for the rows from end k − 1 up to end k.
     *
     * @param structs those that hold it
     */
    record RunEnds(List<Place> structs, Place ends, Scalar type) {}
}

package tessera.io.csv;

import java.util.List;
import java.util.stream.IntStream;
import tessera.io.Input;

/** Which ranks read which files: the files lie end to end, and each rank takes an equal share of their bytes. */
final class FileAssignment {
    /** Where each file starts, in units of one P-th of a byte, so that every rank's share is as long and not empty. */
    private final long[] starts;

    private final long share;

    FileAssignment(List<Input> files, int ranks) {
        starts = new long[files.size() + 1];
        for (int file = 0; file < files.size(); file++) {
            starts[file + 1] = starts[file] + Math.max(1, files.get(file).size()) * ranks;
        }
        share = starts[files.size()] / ranks;
    }

    /** The rank that reads the file's start. */
    int owner(int file) {
        return (int) (starts[file] / share);
    }

    int lastReader(int file) {
        return (int) ((starts[file + 1] - 1) / share);
    }

    /** The files of which a rank reads a part. Only the first can have another owner, and only the last a later reader. */
    int[] files(int rank) {
        return IntStream.range(0, starts.length - 1)
                .filter(file -> owner(file) <= rank && rank <= lastReader(file))
                .toArray();
    }

    /** Where a rank's part of a file starts, when the file's rows lie from {@code first} to {@code end}. */
    long cut(int file, int rank, long first, long end) {
        double fraction = (double) (rank * share - starts[file]) / (double) (starts[file + 1] - starts[file]);
        return rank > lastReader(file)
                ? end
                : Math.clamp(first + Math.round(fraction * (double) (end - first)), first, end);
    }
}

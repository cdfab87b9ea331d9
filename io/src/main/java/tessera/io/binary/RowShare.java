package tessera.io.binary;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import tessera.io.Input;
import tessera.table.Origins;

/** One rank's equal part of the rows of some files that are stacked in order. */
public record RowShare(List<Run> runs, long rows) {
    /** {@code count} rows of a file, from its row {@code first} on, which are the share's rows from {@code at} on. */
    public record Run(int file, long first, long count, long at) {}

    /** The lower ranks get the rows that are left over, one each. */
    public static RowShare of(long[] rowsByFile, int rank, int ranks) {
        long all = LongStream.of(rowsByFile).sum();
        long start = all / ranks * rank + Math.min(rank, all % ranks);
        long end = start + all / ranks + (rank < all % ranks ? 1 : 0);
        var runs = new ArrayList<Run>();
        long fileStart = 0;
        for (int file = 0; file < rowsByFile.length; file++) {
            long from = Math.max(start, fileStart);
            long to = Math.min(end, fileStart + rowsByFile[file]);
            if (from < to) {
                runs.add(new Run(file, from - fileStart, to - from, from - start));
            }
            fileStart += rowsByFile[file];
        }
        return new RowShare(runs, end - start);
    }

    public Origins origins(List<Input> files) {
        var origins = new Origins.Builder(files.stream().map(Input::name).toList(), "row");
        runs.forEach(run -> origins.add((int) run.at, run.file, run.first + 1));
        return origins.build();
    }
}

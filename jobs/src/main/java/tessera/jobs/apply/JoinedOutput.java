package tessera.jobs.apply;

import java.util.stream.IntStream;

/** The output of a run, and where its rows start among this rank's rows of the joined table. */
record JoinedOutput(CommandOutput output, int firstRow) {
    GroupRange input() {
        return output.input();
    }

    int rowCount() {
        return output.table().localRowCount();
    }

    IntStream rows() {
        return IntStream.range(firstRow, firstRow + rowCount());
    }

    /** A row's name, or empty if it has none. */
    String rowName(int row) {
        return output.rowNames().map(names -> names.text(row - firstRow)).orElse("");
    }
}

package tessera.dmat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.ejml.simple.SimpleMatrix;
import tessera.dmat.convert.Printout;

/**
 * R's summary of each column of a matrix. Every rank has all of it, and its text is a table with a line for each
 * column.
 */
public record MatrixSummary(List<Column> columns) {
    /** The statistics of the entries other than the {@code missing} NaN. A column without a name goes by its index. */
    public record Column(
            String name,
            double min,
            double lowerQuartile,
            double median,
            double mean,
            double upperQuartile,
            double max,
            long missing) {}

    public MatrixSummary {
        columns = List.copyOf(columns);
    }

    static MatrixSummary of(DdMatrix a) {
        SimpleMatrix quartiles =
                a.colQuantiles(Missing.SKIP, 0, 0.25, 0.5, 0.75, 1).toEjml();
        double[] means = a.colAggregate(Statistic.MEAN, Missing.SKIP).toArray();
        double[] counts = a.colAggregate(Statistic.COUNT, Missing.SKIP).toArray();
        List<Column> columns = new ArrayList<>();
        for (int j = 0; j < means.length; j++) {
            columns.add(new Column(
                    Printout.label(a.colnames(), j),
                    quartiles.get(0, j),
                    quartiles.get(1, j),
                    quartiles.get(2, j),
                    means[j],
                    quartiles.get(3, j),
                    quartiles.get(4, j),
                    a.getNumRows() - (long) counts[j]));
        }
        return new MatrixSummary(columns);
    }

    @Override
    public String toString() {
        List<List<String>> lines = new ArrayList<>();
        lines.add(List.of("", "Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.", "NaN"));
        for (Column c : columns) {
            Stream<String> numbers = DoubleStream.of(
                            c.min, c.lowerQuartile, c.median, c.mean, c.upperQuartile, c.max, (double) c.missing)
                    .mapToObj(Printout::number);
            lines.add(Stream.concat(Stream.of(c.name), numbers).toList());
        }
        return Printout.table(lines);
    }
}

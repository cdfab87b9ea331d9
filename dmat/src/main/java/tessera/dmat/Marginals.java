package tessera.dmat;

import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import tessera.dmat.index.RowMapping;
import tessera.dmat.local.Tile;
import tessera.dmat.reduce.Extremes;
import tessera.dmat.reduce.Lanes;
import tessera.dmat.view.View;
import tessera.grid.Axis;
import tessera.grid.Grid;
import tessera.grid.Layout;

/**
 * A {@link DdMatrix}'s statistics of each column, as a distributed row, and of each row, as a distributed column. The
 * built-in ones move only a few numbers for each row or column. Names that base R lacks are those of its package matrixStats.
 */
abstract class Marginals extends Reductions {
    Marginals(Grid grid, View view) {
        super(grid, view);
    }

    /** A row with a statistic of each column, with a choice of what NaN does. */
    public DdMatrix colAggregate(Statistic statistic, Missing missing) {
        return perColumn(
                Tile.column(statistic.of(missing.in(Lanes.ofColumns(view())))).t());
    }

    /** A column with a statistic of each row. */
    public DdMatrix rowAggregate(Statistic statistic, Missing missing) {
        return perRow(Tile.column(statistic.of(missing.in(Lanes.ofColumns(view().t())))));
    }

    public DdMatrix colSums() {
        return colAggregate(Statistic.SUM, Missing.SPREAD);
    }

    public DdMatrix rowSums() {
        return rowAggregate(Statistic.SUM, Missing.SPREAD);
    }

    public DdMatrix colProds() {
        return colAggregate(Statistic.PRODUCT, Missing.SPREAD);
    }

    public DdMatrix rowProds() {
        return rowAggregate(Statistic.PRODUCT, Missing.SPREAD);
    }

    public DdMatrix colMeans() {
        return colAggregate(Statistic.MEAN, Missing.SPREAD);
    }

    public DdMatrix rowMeans() {
        return rowAggregate(Statistic.MEAN, Missing.SPREAD);
    }

    public DdMatrix colVars() {
        return colAggregate(Statistic.VARIANCE, Missing.SPREAD);
    }

    public DdMatrix rowVars() {
        return rowAggregate(Statistic.VARIANCE, Missing.SPREAD);
    }

    public DdMatrix colSds() {
        return colAggregate(Statistic.SD, Missing.SPREAD);
    }

    public DdMatrix rowSds() {
        return rowAggregate(Statistic.SD, Missing.SPREAD);
    }

    public DdMatrix colMins() {
        return colAggregate(Statistic.MIN, Missing.SPREAD);
    }

    public DdMatrix rowMins() {
        return rowAggregate(Statistic.MIN, Missing.SPREAD);
    }

    public DdMatrix colMaxs() {
        return colAggregate(Statistic.MAX, Missing.SPREAD);
    }

    public DdMatrix rowMaxs() {
        return rowAggregate(Statistic.MAX, Missing.SPREAD);
    }

    public DdMatrix colMedians() {
        return colAggregate(Statistic.MEDIAN, Missing.SPREAD);
    }

    public DdMatrix rowMedians() {
        return rowAggregate(Statistic.MEDIAN, Missing.SPREAD);
    }

    public DdMatrix colAnys() {
        return colAggregate(Statistic.ANY, Missing.SPREAD);
    }

    public DdMatrix rowAnys() {
        return rowAggregate(Statistic.ANY, Missing.SPREAD);
    }

    public DdMatrix colAlls() {
        return colAggregate(Statistic.ALL, Missing.SPREAD);
    }

    public DdMatrix rowAlls() {
        return rowAggregate(Statistic.ALL, Missing.SPREAD);
    }

    /** Each column's exact quantiles, with a row for each probability. */
    public DdMatrix colQuantiles(double... probabilities) {
        return colQuantiles(Missing.SPREAD, probabilities);
    }

    public DdMatrix colQuantiles(Missing missing, double... probabilities) {
        return perColumn(quantiles(missing.in(Lanes.ofColumns(view())), probabilities));
    }

    /** Each row's exact quantiles, with a column for each probability. */
    public DdMatrix rowQuantiles(double... probabilities) {
        return rowQuantiles(Missing.SPREAD, probabilities);
    }

    public DdMatrix rowQuantiles(Missing missing, double... probabilities) {
        return perRow(quantiles(missing.in(Lanes.ofColumns(view().t())), probabilities)
                .t());
    }

    /** The row of each column's first smallest entry, passing over NaN; NaN if the column has nothing else. */
    public DdMatrix colWhichMin() {
        return perColumn(Tile.column(Extremes.SMALLEST.rowsIn(view())).t());
    }

    public DdMatrix colWhichMax() {
        return perColumn(Tile.column(Extremes.LARGEST.rowsIn(view())).t());
    }

    /** The column of each row's first smallest entry, by the same rules. */
    public DdMatrix rowWhichMin() {
        return perRow(Tile.column(Extremes.SMALLEST.rowsIn(view().t())));
    }

    public DdMatrix rowWhichMax() {
        return perRow(Tile.column(Extremes.LARGEST.rowsIn(view().t())));
    }

    /**
     * A column with f of each row. f runs once for a row, on one rank, and must not communicate. Rows that are split
     * between ranks are first shared out whole, in one copy of the matrix.
     */
    public DdMatrix applyRows(ToDoubleFunction<double[]> f) {
        return wrap(RowMapping.map(view(), row -> new double[] {f.applyAsDouble(row)}, 1));
    }

    /** A row with f of each column. A rank must have room for a whole column. */
    public DdMatrix applyCols(ToDoubleFunction<double[]> f) {
        return named(ofColumns(column -> new double[] {f.applyAsDouble(column)}, 1));
    }

    /** The matrix whose rows are f of each row, all of one length. Unlike R's {@code apply}, it is not transposed. */
    public DdMatrix mapRows(UnaryOperator<double[]> f) {
        View rows = RowMapping.map(view(), f, 0);
        return wrap(rows.in(grid.layout(rows.rows(), rows.cols())));
    }

    /** The matrix whose columns are f of each column, all of one length. */
    public DdMatrix mapCols(UnaryOperator<double[]> f) {
        return named(ofColumns(f, 0));
    }

    private View ofColumns(UnaryOperator<double[]> f, int heightIfEmpty) {
        View columns = RowMapping.map(view().t(), f, heightIfEmpty).t();
        return zeros(columns.rows(), columns.cols()).copyFrom(columns);
    }

    /** The matrix of which each rank has the columns that it has of this one, whole. */
    private DdMatrix perColumn(Tile mine) {
        var layout = new Layout(Axis.balanced(grid.everyone().alone(), mine.rows()), view().colAxis());
        return named(zeros(mine.rows(), getNumCols()).copyFrom(new View(layout, mine)));
    }

    private DdMatrix perRow(Tile mine) {
        var layout = new Layout(view().rowAxis(), Axis.balanced(grid.everyone().alone(), mine.cols()));
        return wrap(zeros(getNumRows(), mine.cols()).copyFrom(new View(layout, mine)));
    }
}

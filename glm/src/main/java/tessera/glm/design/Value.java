package tessera.glm.design;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import tessera.dmat.local.Tile;
import tessera.table.Categories;
import tessera.table.ColumnType;
import tessera.table.Pieces;
import tessera.table.TextColumn;
import tessera.table.text.Excerpt;

/** What an expression comes to on this rank's rows. Its kind is the same on every rank. */
sealed interface Value {
    /** For each piece, which of its rows have no value. */
    Pieces<IntPredicate> missing();

    /** Numbers, logical values or dates, with NaN where missing. The arrays may be the table's own. */
    record Numbers(Pieces<double[]> values, ColumnType type) implements Value {
        static Numbers of(Pieces<double[]> values) {
            return new Numbers(values, ColumnType.NUMBER);
        }

        /** A function of two numbers in each row. */
        static Pieces<double[]> zip(Pieces<double[]> left, Pieces<double[]> right, DoubleBinaryOperator function) {
            return left.zip(right, (a, b) -> {
                var result = new double[a.length];
                for (int row = 0; row < result.length; row++) {
                    result[row] = function.applyAsDouble(a[row], b[row]);
                }
                return result;
            });
        }

        static Pieces<double[]> map(Pieces<double[]> values, DoubleUnaryOperator function) {
            return values.map(
                    piece -> Tile.column(piece.clone()).update(function).array());
        }

        @Override
        public Pieces<IntPredicate> missing() {
            return values.map(piece -> row -> Double.isNaN(piece[row]));
        }
    }

    /** The columns of a polynomial. */
    record Basis(List<Pieces<double[]>> columns) implements Value {
        @Override
        public Pieces<IntPredicate> missing() {
            return Numbers.of(columns.getFirst()).missing();
        }
    }

    /**
     * Text or a factor.
     *
     * @param order the order of its levels
     * @param asIs whether the formula or the data declare a factor, so that odd levels are meant
     */
    record Labels(Pieces<TextColumn> text, Comparator<String> order, boolean asIs) implements Value {
        /** A stored factor keeps the order of its levels, and other text is sorted. */
        static Labels of(Pieces<TextColumn> text) {
            return text.get(0)
                    .categories()
                    .map(levels -> new Labels(text, Comparator.comparingInt(levels::indexOf), true))
                    .orElseGet(() -> new Labels(text, TextColumn.ORDER, false));
        }

        @Override
        public Pieces<IntPredicate> missing() {
            return text.map(piece -> piece::isMissing);
        }

        /** The levels that the data declare. */
        Optional<Categories> categories() {
            return text.get(0).categories();
        }

        /** This rank's values. They may recur. */
        Stream<String> values() {
            return TextColumn.values(text);
        }

        /** A row's value, fit for a message. */
        String excerpt(int row) {
            return Excerpt.of(text.<String>at(row, (piece, i) -> String.valueOf(piece.text(i))));
        }
    }
}

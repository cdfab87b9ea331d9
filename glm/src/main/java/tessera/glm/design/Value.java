package tessera.glm.design;

import java.util.Comparator;
import java.util.List;
import tessera.table.ColumnType;
import tessera.table.TextColumn;
import tessera.table.text.Excerpt;

/** What an expression comes to on this rank's rows. Its kind is the same on every rank. */
sealed interface Value {
    boolean isMissing(int row);

    /** Numbers, logical values or dates, with NaN where missing. The array may be the table's own. */
    @SuppressWarnings("ArrayRecordComponent") // Shared on purpose, and never compared.
    record Numbers(double[] values, ColumnType type) implements Value {
        static Numbers of(double[] values) {
            return new Numbers(values, ColumnType.NUMBER);
        }

        @Override
        public boolean isMissing(int row) {
            return Double.isNaN(values[row]);
        }
    }

    /** The columns of a polynomial. */
    record Basis(List<double[]> columns) implements Value {
        @Override
        public boolean isMissing(int row) {
            return Double.isNaN(columns.getFirst()[row]);
        }
    }

    /**
     * Text or a factor.
     *
     * @param order the order of its levels
     * @param asIs whether the formula or the data declare a factor, so that odd levels are meant
     */
    record Labels(TextColumn text, Comparator<String> order, boolean asIs) implements Value {
        /** A stored factor keeps the order of its levels, and other text is sorted. */
        static Labels of(TextColumn text) {
            return text.categories()
                    .map(levels -> new Labels(text, Comparator.comparingInt(levels::indexOf), true))
                    .orElseGet(() -> new Labels(text, TextColumn.ORDER, false));
        }

        @Override
        public boolean isMissing(int row) {
            return text.isMissing(row);
        }

        /** A row's value, fit for a message. */
        String excerpt(int row) {
            return Excerpt.of(String.valueOf(text.text(row)));
        }
    }
}

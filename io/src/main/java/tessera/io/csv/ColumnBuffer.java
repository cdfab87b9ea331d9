package tessera.io.csv;

import tessera.table.TextColumn;

/** One rank's fields of a column whose type is not yet agreed. */
sealed interface ColumnBuffer {
    Spellings spellings();

    /** Whether NA is a value even without quotes. */
    default boolean keepsNa() {
        return false;
    }

    /** For a column that may be anything: every field as the code of its spelling, or {@link TextColumn#MISSING}. */
    final class Words implements ColumnBuffer {
        private final int[] codes;
        private final Spellings spellings;
        private final boolean keepsNa;

        Words(int[] codes, Spellings spellings, boolean keepsNa) {
            this.codes = codes;
            this.spellings = spellings;
            this.keepsNa = keepsNa;
        }

        @Override
        public boolean keepsNa() {
            return keepsNa;
        }

        int[] codes() {
            return codes;
        }

        @Override
        public Spellings spellings() {
            return spellings;
        }
    }

    /**
     * For a column that has begun with numbers: its values, in the array that the table will keep. Any other field is a
     * quiet NaN that carries the code of its spelling, so a few odd fields cost no second array.
     */
    final class Numbers implements ColumnBuffer {
        private static final long NAN_BITS = Double.doubleToRawLongBits(Double.NaN);

        private final double[] values;
        private final Spellings spellings;

        Numbers(double[] values, Spellings spellings) {
            this.values = values;
            this.spellings = spellings;
        }

        /** What stands for a code; the plain NaN for {@link TextColumn#MISSING}. */
        static double placeholder(int code) {
            return Double.longBitsToDouble(NAN_BITS | (code + 1));
        }

        double[] values() {
            return values;
        }

        /** Replaces each placeholder with the value of its spelling. */
        void resolve(double[] byCode) {
            for (int row = 0; byCode.length > 0 && row < values.length; row++) {
                if (Double.isNaN(values[row])) {
                    int code = (int) Double.doubleToRawLongBits(values[row]) - 1;
                    values[row] = code == TextColumn.MISSING ? Double.NaN : byCode[code];
                }
            }
        }

        @Override
        public Spellings spellings() {
            return spellings;
        }
    }
}

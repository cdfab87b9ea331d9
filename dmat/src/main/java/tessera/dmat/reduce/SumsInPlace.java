package tessera.dmat.reduce;

import static tessera.dmat.reduce.Sums.roundingError;

import tessera.dmat.local.Tile;

/**
 * Plain sums and inner products, each as a sum and its rounding error, of numbers read where they lie. That takes less time
 * than the copy into lanes with which a {@link Reduction} starts. Nothing here communicates.
 */
final class SumsInPlace {
    /** Each run is summed by itself, which keeps the errors small, and gets its method compiled sooner. */
    private static final int RUN = 1024;

    final double[] sums;
    final double[] errors;

    private SumsInPlace(int count) {
        sums = new double[count];
        errors = new double[count];
    }

    /** The sum of each column. */
    static SumsInPlace ofColumns(Tile a) {
        var result = new SumsInPlace(a.cols());
        if (a.isTransposed()) {
            for (int from = 0, to; from < a.cols(); from = to) {
                to = from + Math.min(RUN, a.cols() - from);
                result.addRows(a, from, to);
            }
        } else {
            for (int j = 0; j < a.cols(); j++) {
                for (int from = 0, count; from < a.rows(); from += count) {
                    count = Math.min(RUN, a.rows() - from);
                    result.addRun(j, a.array(), a.index(from, j), count);
                }
            }
        }
        return result;
    }

    /** The sum of the rounded products of two contiguous columns. */
    static SumsInPlace ofProducts(Tile x, Tile y) {
        var result = new SumsInPlace(1);
        for (int from = 0, count; from < x.rows(); from += count) {
            count = Math.min(RUN, x.rows() - from);
            result.addProducts(x.array(), x.offset() + from, y.array(), y.offset() + from, count);
        }
        return result;
    }

    /** Adds neighbours in pairs first, which the processor can do ahead of the running sum. */
    private void addRun(int sample, double[] terms, int start, int count) {
        int end = start + count - 1;
        double sum = count % 2 == 0 ? 0 : terms[end];
        double error = 0;
        for (int at = start; at < end; at += 2) {
            double pair = terms[at] + terms[at + 1];
            error += roundingError(terms[at], terms[at + 1]) + roundingError(sum, pair);
            sum += pair;
        }
        add(sample, sum, error);
    }

    private void addProducts(double[] x, int xStart, double[] y, int yStart, int count) {
        double sum = 0;
        double error = 0;
        for (int k = 0; k < count; k++) {
            double product = x[xStart + k] * y[yStart + k];
            error += roundingError(sum, product);
            sum += product;
        }
        add(0, sum, error);
    }

    private void add(int sample, double term, double error) {
        errors[sample] += roundingError(sums[sample], term) + error;
        sums[sample] += term;
    }

    /** For some columns of a tile whose rows lie along its array. */
    private void addRows(Tile a, int from, int to) {
        int i = 0;
        for (; i + 1 < a.rows(); i += 2) {
            addTwoRows(a.array(), a.index(i, 0), a.index(i + 1, 0), from, to);
        }
        for (int j = from; j < to && i < a.rows(); j++) {
            add(j, a.get(i, j), 0);
        }
    }

    private void addTwoRows(double[] terms, int first, int second, int from, int to) {
        for (int j = from; j < to; j++) {
            double x = terms[first + j];
            double y = terms[second + j];
            double sum = sums[j];
            errors[j] += roundingError(x, y) + roundingError(sum, x + y);
            sums[j] = sum + (x + y);
        }
    }
}

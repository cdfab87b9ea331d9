package tessera.dmat;

import tessera.dmat.entry.Truth;
import tessera.dmat.reduce.Extremes;
import tessera.dmat.reduce.Lanes;
import tessera.dmat.reduce.Moments;
import tessera.dmat.reduce.Quantiles;
import tessera.dmat.reduce.ScaledProducts;
import tessera.dmat.reduce.Sums;

/** A number that sums up all entries, a row or a column. Of no entries at all, each is what it is in R. */
public enum Statistic {
    /** How many entries there are. */
    COUNT,
    /** Added up in twice the working precision. */
    SUM,
    /** It overflows or underflows only if the result does. */
    PRODUCT,
    MEAN,
    /** With the divisor n − 1. */
    VARIANCE,
    /** The square root of the variance. */
    SD,
    MIN,
    MAX,
    /** Exact, by selection among the ranks. */
    MEDIAN,
    /** 1 if an entry is true, and otherwise 0. */
    ANY,
    /** 0 if an entry is false, and otherwise 1. */
    ALL;

    double[] of(Lanes lanes) {
        return switch (this) {
            case COUNT -> Sums.counts(lanes);
            case SUM -> Sums.totals(lanes);
            case PRODUCT -> ScaledProducts.of(lanes);
            case MEAN -> Sums.means(lanes);
            case VARIANCE -> Moments.aboutMeans(lanes).variances();
            case SD -> Moments.aboutMeans(lanes).standardDeviations();
            case MIN -> Extremes.SMALLEST.of(lanes);
            case MAX -> Extremes.LARGEST.of(lanes);
            case MEDIAN -> Quantiles.of(lanes, 0.5).toArray();
            case ANY -> lanes.fold(0, Truth::or);
            case ALL -> lanes.fold(1, Truth::and);
        };
    }
}

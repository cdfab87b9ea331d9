package tessera.dmat;

import tessera.dmat.reduce.Lanes;

/** What a NaN does to a statistic: R's {@code na.rm}. */
public enum Missing {
    /** It makes the result NaN, unless the other numbers decide it, as one true entry decides {@link Statistic#ANY}. */
    SPREAD,
    /** It is left out. */
    SKIP;

    Lanes in(Lanes lanes) {
        return this == SKIP ? lanes.withoutNaN() : lanes;
    }
}

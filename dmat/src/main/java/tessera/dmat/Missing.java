package tessera.dmat;

import tessera.dmat.reduce.SampleSet;

/** What a NaN does to a statistic: R's {@code na.rm}. */
public enum Missing {
    /** It makes the result NaN, unless the other numbers decide it, as one true entry decides {@link Statistic#ANY}. */
    SPREAD,
    /** It is left out. */
    SKIP;

    SampleSet in(SampleSet samples) {
        return this == SKIP ? samples.withoutNaN() : samples;
    }
}

package tessera.glm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import tessera.comm.text.Phase;
import tessera.glm.design.Design;
import tessera.glm.design.Response;
import tessera.glm.fit.Estimate;
import tessera.glm.fit.LowerPeak;

/**
 * Profile-likelihood intervals: the values at which fixing a coefficient raises the deviance by the critical amount.
 * An interval spans every peak that is lower by less than that. Collective.
 */
final class ProfileLikelihood {
    private static final int MOST_FITS = 40;

    private final Design design;
    private final Response response;
    private final int[] kept;
    private final List<LowerPeak> lowerPeaks;
    private final Summary summary;
    private final double critical;
    private final Refit refit;

    ProfileLikelihood(Design design, Response response, Estimate estimate, Summary summary, double level, Refit refit) {
        this.refit = refit;
        this.design = design;
        this.response = response;
        kept = estimate.kept();
        lowerPeaks = estimate.isSeparated() ? List.of() : estimate.lowerPeaks();
        this.summary = summary;
        this.critical = summary.criticalValue(level);
    }

    List<Interval> intervals() {
        var intervals = new ArrayList<Interval>();
        try (var phase = Phase.steps("profile interval", design.cols())) {
            for (int j = 0; j < design.cols(); j++) {
                phase.next();
                intervals.add(new Interval(limit(j, -1), limit(j, 1)));
            }
        }
        return List.copyOf(intervals);
    }

    /**
     * The square root of the rise in deviance is nearly linear in the distance, so secant steps from Wald's limit are
     * few.
     */
    private double limit(int column, int side) {
        Coefficient coefficient = summary.coefficients().get(column);
        double near = 0;
        double far = Double.POSITIVE_INFINITY;
        double lastRoot = 0;
        for (LowerPeak peak : Double.isNaN(coefficient.estimate()) ? List.<LowerPeak>of() : lowerPeaks) {
            double value = peak.coefficients()[Arrays.binarySearch(kept, column)];
            double beyond = side * (value - coefficient.estimate());
            double root = beyond > near ? rootOfRise(column, value) : Double.NaN;
            if (root < critical) {
                near = beyond;
                lastRoot = root;
            }
        }
        double last = near;
        double distance = near + critical * coefficient.stdError();
        for (int fit = 0; fit < MOST_FITS && distance > 0; fit++) {
            double value = coefficient.estimate() + side * distance;
            double root = rootOfRise(column, value);
            double next = distance + (critical - root) * (distance - last) / (root - lastRoot);
            if (Math.abs(root - critical) < 1e-7) {
                return value;
            }
            // A value at which nothing can be fitted counts as too far.
            near = root < critical ? distance : near;
            far = root < critical ? far : distance;
            last = distance;
            lastRoot = root;
            distance =
                    next > near && next < Math.min(far, 4 * distance) ? next : Math.min((near + far) / 2, 4 * distance);
        }
        return Double.NaN;
    }

    private double rootOfRise(int column, double value) {
        double rise = refit.deviance(
                        design.select(
                                IntStream.of(kept).filter(j -> j != column).toArray()),
                        response.plusOffset(value, design.column(column)))
                - summary.deviance();
        return Math.sqrt(Math.max(0, rise) / summary.dispersion());
    }
}

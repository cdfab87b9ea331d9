package tessera.report;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.ejml.simple.SimpleMatrix;
import tessera.glm.DevianceStep;
import tessera.glm.Interval;
import tessera.glm.Summary;

/** A fit's summary, with whatever else was asked for. */
public record Findings(
        Summary summary,
        Optional<Intervals> intervals,
        Optional<SimpleMatrix> covariance,
        Optional<List<DevianceStep>> anova) {

    /**
     * A confidence interval for each coefficient.
     *
     * @param method "Wald" or "profile"
     * @param ratios whether to show the exponentials too
     */
    public record Intervals(String method, double level, boolean ratios, List<Interval> limits) {
        /** Such as "95% Wald intervals". */
        String title() {
            return percent(BigDecimal.valueOf(level)) + "% " + method + " intervals";
        }

        /** R's heading for the lower limit (side −1) or the upper (side 1), such as "2.5 %". */
        String heading(int side) {
            return percent(BigDecimal.ONE.add(BigDecimal.valueOf(side * level)).divide(BigDecimal.TWO)) + " %";
        }

        private static String percent(BigDecimal share) {
            return share.movePointRight(2).stripTrailingZeros().toPlainString();
        }
    }
}

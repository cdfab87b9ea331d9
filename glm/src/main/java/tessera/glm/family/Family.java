package tessera.glm.family;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tessera.comm.TesseraException;

/** A response distribution with its link, as R's {@code family} objects are. Immutable. */
public final class Family {
    private enum Dispersion {
        ONE,
        /** A parameter of the likelihood, estimated from the Pearson residuals. */
        PARAMETER,
        /** Estimated in the same way, although the likelihood has no such parameter. */
        ESTIMATED,
        /** Estimated, and there is no likelihood. */
        QUASI
    }

    private static final Pattern CALL = Pattern.compile("(?i)([^()]+)\\((?:link=)?([^()]*)\\)");

    private final Distribution distribution;
    private final Link link;
    private final Dispersion dispersion;

    private Family(Distribution distribution, Link link, Dispersion dispersion) {
        this.distribution = distribution;
        this.link = link;
        this.dispersion = dispersion;
    }

    public static Family gaussian() {
        return new Family(new Gaussian(), Link.IDENTITY, Dispersion.PARAMETER);
    }

    public static Family binomial() {
        return new Family(new Binomial(), Link.LOGIT, Dispersion.ONE);
    }

    public static Family poisson() {
        return new Family(new Poisson(), Link.LOG, Dispersion.ONE);
    }

    public static Family gamma() {
        return new Family(new Gamma(), Link.INVERSE, Dispersion.PARAMETER);
    }

    public static Family inverseGaussian() {
        return new Family(new InverseGaussian(), Link.INVERSE_SQUARE, Dispersion.PARAMETER);
    }

    public static Family quasibinomial() {
        return new Family(new Binomial(), Link.LOGIT, Dispersion.QUASI);
    }

    public static Family quasipoisson() {
        return new Family(new Poisson(), Link.LOG, Dispersion.QUASI);
    }

    /** The negative binomial with θ estimated, as by {@code glm.nb} in R's MASS. */
    public static Family negativeBinomial() {
        return new Family(new NegativeBinomial(Double.NaN), Link.LOG, Dispersion.ONE);
    }

    /** The negative binomial with θ given. As with {@code negative.binomial(theta)} in R, the dispersion is estimated. */
    public static Family negativeBinomial(double theta) {
        if (!(theta > 0 && Double.isFinite(theta))) {
            throw new TesseraException("Theta has to be a positive number, not " + theta + ".");
        }
        return new Family(new NegativeBinomial(theta), Link.LOG, Dispersion.ESTIMATED);
    }

    /**
     * The family with R's name and default link, or as R calls it: {@code binomial(link = "probit")}. Letter case and the
     * punctuation between words do not matter.
     */
    public static Family named(String name) {
        Matcher call = CALL.matcher(name.replaceAll("[\\s'\"]", ""));
        if (call.matches()) {
            Family plain = named(call.group(1));
            return call.group(2).isEmpty() ? plain : plain.withLink(Link.named(call.group(2)));
        }
        var families = List.of(
                gaussian(),
                binomial(),
                poisson(),
                gamma(),
                inverseGaussian(),
                quasibinomial(),
                quasipoisson(),
                negativeBinomial());
        return families.stream()
                .filter(family -> fold(family.name()).equals(fold(name)))
                .findFirst()
                .orElseThrow(() -> new TesseraException("There is no family '" + name + "'. The families are: "
                        + families.stream().map(Family::name).collect(Collectors.joining(", ")) + "."
                        + (fold(name).startsWith("logi") ? " Logistic regression is binomial." : "")));
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[-._ ]", "");
    }

    public Family withLink(Link other) {
        return new Family(distribution, other, dispersion);
    }

    /** A negative binomial family at a value of θ that has been estimated. */
    public Family atTheta(double theta) {
        return new Family(new NegativeBinomial(theta), link, dispersion);
    }

    public String name() {
        return (dispersion == Dispersion.QUASI ? "quasi" : "") + distribution.name();
    }

    public Link link() {
        return link;
    }

    public Distribution distribution() {
        return distribution;
    }

    /** Whether the response is a share of trials: binomial or quasi-binomial. */
    public boolean isBinomial() {
        return distribution instanceof Binomial;
    }

    public boolean isNegativeBinomial() {
        return distribution instanceof NegativeBinomial;
    }

    /** Whether this is least squares: gaussian with the identity link. */
    public boolean isLinear() {
        return distribution instanceof Gaussian && link == Link.IDENTITY;
    }

    public boolean isCanonical() {
        return distribution.isCanonical(link);
    }

    public boolean estimatesDispersion() {
        return dispersion != Dispersion.ONE;
    }

    public boolean estimatesTheta() {
        return isNegativeBinomial() && dispersion == Dispersion.ONE;
    }

    public boolean hasLikelihood() {
        return dispersion != Dispersion.QUASI;
    }

    /** How many parameters the AIC counts beside the coefficients. */
    public int extraParameters() {
        return dispersion == Dispersion.PARAMETER || estimatesTheta() ? 1 : 0;
    }

    /** The negative binomial's θ. NaN for other families, and before it is estimated. */
    public double theta() {
        return distribution instanceof NegativeBinomial(double theta) ? theta : Double.NaN;
    }

    /** What the exponential of a coefficient is called, if the link gives it a meaning. */
    public Optional<String> ratioName() {
        boolean counts = distribution instanceof Poisson || isNegativeBinomial();
        return switch (link) {
            case LOGIT -> Optional.of("odds ratio");
            case CLOGLOG -> Optional.of("hazard ratio");
            case LOG -> Optional.of(isBinomial() ? "risk ratio" : counts ? "rate ratio" : "ratio of means");
            default -> Optional.empty();
        };
    }

    /** A row's observed information divided by its expected information. It can be negative. */
    public double observedOverExpected(double y, double eta, Mean mean) {
        double change =
                link.bend(eta, mean) / mean.slope - distribution.varianceSlope(mean) / distribution.variance(mean);
        return 1 - distribution.residual(y, mean) * change;
    }

    /** −1 or 1 if the mean tends to y as η goes to that infinity, as a probability does to 0 or 1. Otherwise 0. */
    public int escapeDirection(double y) {
        double eta = y == 0 || y == 1 ? link.of(y) : 0;
        return Double.isInfinite(eta) ? (int) Math.signum(eta) : 0;
    }

    /** Whether y is a limit of the allowed means that η reaches at a finite value, as 0 is for an identity Poisson. */
    public boolean isWall(double y) {
        return (y == 0 || y == 1)
                && Double.isFinite(link.of(y))
                && !distribution.allows(link.invert(link.of(y), new Mean()));
    }

    @Override
    public String toString() {
        return name() + ", " + link + " link";
    }
}

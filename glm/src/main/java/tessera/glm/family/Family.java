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

    private static final String NEGATIVE_BINOMIAL = "negative.binomial";

    private final String name;
    private final Link defaultLink;
    private final Link link;
    private final Dispersion dispersion;
    private final double theta;

    private Family(String name, Link defaultLink, Link link, Dispersion dispersion, double theta) {
        this.name = name;
        this.defaultLink = defaultLink;
        this.link = link;
        this.dispersion = dispersion;
        this.theta = theta;
    }

    private Family(String name, Link link, Dispersion dispersion) {
        this(name, link, link, dispersion, Double.NaN);
    }

    public static Family gaussian() {
        return new Family("gaussian", Link.IDENTITY, Dispersion.PARAMETER);
    }

    public static Family binomial() {
        return new Family("binomial", Link.LOGIT, Dispersion.ONE);
    }

    public static Family poisson() {
        return new Family("poisson", Link.LOG, Dispersion.ONE);
    }

    public static Family gamma() {
        return new Family("Gamma", Link.INVERSE, Dispersion.PARAMETER);
    }

    public static Family inverseGaussian() {
        return new Family("inverse.gaussian", Link.INVERSE_SQUARE, Dispersion.PARAMETER);
    }

    public static Family quasibinomial() {
        return new Family("quasibinomial", Link.LOGIT, Dispersion.QUASI);
    }

    public static Family quasipoisson() {
        return new Family("quasipoisson", Link.LOG, Dispersion.QUASI);
    }

    /** The negative binomial with θ estimated, as by {@code glm.nb} in R's MASS. */
    public static Family negativeBinomial() {
        return new Family(NEGATIVE_BINOMIAL, Link.LOG, Dispersion.ONE);
    }

    /**
     * The negative binomial with θ given. As with {@code negative.binomial(theta)} in R, the dispersion is estimated.
     */
    public static Family negativeBinomial(double theta) {
        if (!(theta > 0 && Double.isFinite(theta))) {
            throw new TesseraException("Theta has to be a positive number, not " + theta + ".");
        }
        return new Family(NEGATIVE_BINOMIAL, Link.LOG, Dispersion.ESTIMATED).atTheta(theta);
    }

    /**
     * The family with R's name and default link, or as R calls it: {@code binomial(link = "probit")}. Letter case and
     * the punctuation between words do not matter.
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
        return new Family(name, defaultLink, other, dispersion, theta);
    }

    /** A negative binomial family at a value of θ that has been estimated. */
    public Family atTheta(double theta) {
        return new Family(name, defaultLink, link, dispersion, theta);
    }

    public String name() {
        return name;
    }

    public Link link() {
        return link;
    }

    /** Whether the response is a share of trials: binomial or quasi-binomial. */
    public boolean isBinomial() {
        return name.equals("binomial") || name.equals("quasibinomial");
    }

    public boolean isNegativeBinomial() {
        return name.equals(NEGATIVE_BINOMIAL);
    }

    /** Whether this is least squares: gaussian with the identity link. */
    public boolean isLinear() {
        return name.equals("gaussian") && link == Link.IDENTITY;
    }

    /** Whether the link is the one for which the observed and the expected information agree. */
    public boolean isCanonical() {
        return link == defaultLink && !isNegativeBinomial();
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
        return theta;
    }

    /** What the exponential of a coefficient is called, if the link gives it a meaning. */
    public Optional<String> ratioName() {
        boolean counts = name.endsWith("poisson") || isNegativeBinomial();
        return switch (link) {
            case LOGIT -> Optional.of("odds ratio");
            case CLOGLOG -> Optional.of("hazard ratio");
            case LOG -> Optional.of(isBinomial() ? "risk ratio" : counts ? "rate ratio" : "ratio of means");
            default -> Optional.empty();
        };
    }

    @Override
    public String toString() {
        return name() + ", " + link + " link";
    }
}

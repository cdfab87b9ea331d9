package tessera.glm;

import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tessera.glm.design.Design;
import tessera.glm.design.ModelFrame;
import tessera.glm.design.SizeLimit;
import tessera.glm.family.Family;
import tessera.glm.family.Link;
import tessera.glm.formula.Formula;
import tessera.glm.formula.Role;
import tessera.grid.Grid;

/**
 * All that a {@link Glm} specifies, and the one place that refuses what has no meaning together.
 *
 * @param formula with the weights, offsets, subset and groupings that were given beside it
 * @param widestReplicated the most columns for which every rank holds the p x p matrices whole
 */
record Specification(
        Formula formula,
        Family family,
        boolean firth,
        Covariance covariance,
        Optional<Penalty> penalty,
        int widestReplicated) {
    /** None of {@code some} goes with any of {@code others}. The reason follows "since". */
    private record Conflict(List<GlmFeature> some, List<GlmFeature> others, String reason) {}

    private static final List<Conflict> CONFLICTS = List.of(
            new Conflict(
                    List.of(GlmFeature.ABSORBED_FACTORS),
                    List.of(GlmFeature.PENALTY),
                    "a path needs a column for each level. Put them before the | as terms, which may be left unpenalized"),
            new Conflict(
                    List.of(GlmFeature.FIRTH), List.of(GlmFeature.PENALTY), "that keeps the estimates finite already"),
            new Conflict(
                    List.of(
                            GlmFeature.ROBUST_ERRORS,
                            GlmFeature.CLUSTERED_ERRORS,
                            GlmFeature.RATIOS,
                            GlmFeature.PROFILE_INTERVALS,
                            GlmFeature.INTERVALS,
                            GlmFeature.ANOVA,
                            GlmFeature.DROP1,
                            GlmFeature.COVARIANCE,
                            GlmFeature.SAVED_COVARIANCE),
                    List.of(GlmFeature.PENALTY),
                    "shrunken estimates have no valid standard errors, intervals or tests. Fit without it for those"),
            new Conflict(
                    List.of(GlmFeature.SAVED_COVARIANCE),
                    List.of(GlmFeature.ABSORBED_FACTORS),
                    "their predictions have no standard errors"),
            new Conflict(
                    List.of(GlmFeature.ROBUST_ERRORS, GlmFeature.CLUSTERED_ERRORS),
                    List.of(GlmFeature.FIRTH),
                    "they are not defined for it"),
            new Conflict(
                    List.of(GlmFeature.CLUSTERED_ERRORS), List.of(GlmFeature.ROBUST_ERRORS), "they are robust already"),
            new Conflict(
                    List.of(GlmFeature.FIRTH),
                    List.of(GlmFeature.ABSORBED_FACTORS),
                    "it needs the leverage of every row"),
            new Conflict(
                    List.of(GlmFeature.PROFILE_INTERVALS, GlmFeature.ANOVA),
                    List.of(GlmFeature.FIRTH, GlmFeature.ROBUST_ERRORS, GlmFeature.CLUSTERED_ERRORS),
                    "that would compare likelihoods on which the inference does not rest"),
            new Conflict(
                    List.of(GlmFeature.PROFILE_INTERVALS),
                    List.of(GlmFeature.CATEGORICAL),
                    "its coefficients cannot be held at a value by an offset"),
            new Conflict(
                    List.of(GlmFeature.ABSORBED_FACTORS),
                    List.of(GlmFeature.CATEGORICAL),
                    "they need a model with a single linear predictor"));

    /** A specification while it is being changed, with the defaults. */
    static final class Draft {
        Formula formula;
        Family family;
        boolean firth;
        Covariance covariance = Covariance.MODEL;
        Optional<Penalty> penalty = Optional.empty();
        int widestReplicated = SizeLimit.WIDEST_REPLICATED;

        Draft(Formula formula, Family family) {
            this.formula = formula;
            this.family = family;
        }

        /** Throws if nothing that may be added later could give it a meaning. */
        Specification finish() {
            var finished = new Specification(formula, family, firth, covariance, penalty, widestReplicated);
            finished.refuseConflicts(finished.features());
            return finished;
        }
    }

    Specification with(Consumer<Draft> change) {
        var draft = new Draft(formula, family);
        draft.firth = firth;
        draft.covariance = covariance;
        draft.penalty = penalty;
        draft.widestReplicated = widestReplicated;
        change.accept(draft);
        return draft.finish();
    }

    /** With the column of any folds beside it. */
    Formula formulaWithFolds() {
        return penalty.map(given -> given.foldColumn)
                .map(column -> formula.with(Role.FOLD, column))
                .orElse(formula);
    }

    /** How many coefficients it has for some data. */
    int coefficients(ModelFrame frame) {
        return (int) frame.encoding().coefficients(family, frame.design().cols());
    }

    /** The frame's design as a fit wants it: centred, and with a grid if the information is to be distributed. Collective. */
    Design workingDesign(ModelFrame frame) {
        Design centred = frame.design().centred(frame.response().weight());
        int order = coefficients(frame);
        boolean distributes = order > widestReplicated || !SizeLimit.allowsReplication(centred.world(), order);
        return distributes ? centred.distributedOver(Grid.of(centred.world())) : centred;
    }

    /** Whether its inference rests on the plain likelihood, so that fits can be compared by their deviances. */
    boolean comparesLikelihoods() {
        return !firth && covariance == Covariance.MODEL && !formula.has(Role.CLUSTER);
    }

    private Set<GlmFeature> features() {
        Set<GlmFeature> features = EnumSet.noneOf(GlmFeature.class);
        if (firth) {
            features.add(GlmFeature.FIRTH);
        }
        if (covariance != Covariance.MODEL) {
            features.add(GlmFeature.ROBUST_ERRORS);
        }
        if (formula.has(Role.CLUSTER)) {
            features.add(GlmFeature.CLUSTERED_ERRORS);
        }
        if (formula.has(Role.ABSORBED)) {
            features.add(GlmFeature.ABSORBED_FACTORS);
        }
        if (family.isCategorical()) {
            features.add(GlmFeature.CATEGORICAL);
        }
        if (penalty.isPresent()) {
            features.add(GlmFeature.PENALTY);
        }
        return features;
    }

    /** Throws unless this model can be fitted as it stands, and its fit can give what is asked. */
    void require(Set<GlmFeature> asked) {
        Set<GlmFeature> all = features();
        all.addAll(asked);
        refuseConflicts(all);
        family.requireComplete();
    }

    private void refuseConflicts(Set<GlmFeature> present) {
        if (firth && !(family.isBinomial() && family.hasLikelihood() && family.link() == Link.LOGIT)) {
            throw new UnsuitableOptionException(
                    "Firth's method needs the binomial family and the logit link, not " + family + ".",
                    GlmOption.FIRTH);
        }
        if (present.contains(GlmFeature.RATIOS) && family.ratioName().isEmpty()) {
            throw new UnsuitableOptionException(
                    "Ratios need the logit" + (family.isOrdinal() ? "" : ", log or cloglog")
                            + " link, and this model has the " + family.link() + " link.",
                    GlmOption.RATIOS);
        }
        if (penalty.filter(Penalty::choosesWithoutFolds).isPresent()) {
            throw new UnsuitableOptionException(
                    "A choice of lambda needs cross-validation, and this penalty has no folds.", GlmOption.CHOOSE);
        }
        for (Conflict conflict : CONFLICTS) {
            for (GlmFeature one : conflict.some) {
                for (GlmFeature other : conflict.others) {
                    if (present.contains(one) && present.contains(other)) {
                        throw refusal(one, other, conflict.reason);
                    }
                }
            }
        }
    }

    private static UnsuitableOptionException refusal(GlmFeature one, GlmFeature other, String reason) {
        return new UnsuitableOptionException(
                Character.toUpperCase(one.words.charAt(0)) + one.words.substring(1) + " cannot go with " + other.words
                        + ", since " + reason + ".",
                Stream.of(one.option, other.option).filter(Objects::nonNull).toArray(GlmOption[]::new));
    }
}

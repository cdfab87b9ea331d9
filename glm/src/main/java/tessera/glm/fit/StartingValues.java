package tessera.glm.fit;

import java.util.Arrays;
import java.util.Optional;
import tessera.comm.Op;
import tessera.dmat.local.Tile;
import tessera.glm.design.Response;
import tessera.glm.design.WeightedCrossproduct;
import tessera.glm.distribution.Distribution;
import tessera.glm.distribution.LinkFunction;
import tessera.glm.distribution.Mean;

/**
 * Where a search begins: the columns that are not aliased, and valid coefficients for them. Its methods are collective.
 *
 * @param likelihood that of the kept columns, last evaluated at the point
 * @param information an approximation to that at the point
 */
record StartingValues(Aliasing aliasing, Likelihood likelihood, Evaluation point, Information information) {
    static StartingValues of(Likelihood likelihood) {
        return PilotFit.start(likelihood).orElseGet(() -> fromResponse(likelihood));
    }

    Irls irls() {
        return new Irls(likelihood, point, information);
    }

    /** Empty unless every column can be kept, and the first step succeeds. */
    static Optional<StartingValues> ifWellConditioned(Likelihood sample) {
        FirstStep first = FirstStep.of(sample);
        return Information.ifWellConditioned(sample.design, first.crossproduct)
                .flatMap(guess -> first.take(Aliasing.none(sample.design.cols()), sample, guess));
    }

    private static StartingValues fromResponse(Likelihood all) {
        FirstStep first = FirstStep.of(all);
        Optional<Information> information = Information.ifWellConditioned(all.design, first.crossproduct);
        Aliasing aliasing = information.isPresent()
                ? Aliasing.none(all.design.cols())
                : Aliasing.of(all.design, all.response.weight(), all.totalWeight);
        Likelihood kept = all;
        if (!aliasing.dependencies().isEmpty()) {
            kept = new Likelihood(all.design.select(aliasing.kept()), all.response, all.family);
            first = FirstStep.of(kept);
        }
        if (information.isEmpty()) {
            information = Information.of(kept.design, first.crossproduct, kept.weights);
        }
        if (information.isEmpty()) {
            throw new NoStartException("The fit cannot start, because its numbers overflow. Rescale the columns whose"
                    + " values are extremely large or small.");
        }
        return first.take(aliasing, kept, information.get())
                .orElseThrow(
                        () -> new NoStartException("No coefficients were found that give every row a valid mean for "
                                + all.family + ". Add an intercept, or choose another link."));
    }

    /** R's first step: weighted least squares on means that are the responses themselves, moved off their limits. */
    @SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
    private record FirstStep(double[] score, Tile crossproduct) {
        static FirstStep of(Likelihood likelihood) {
            var score = new double[likelihood.design.cols()];
            var crossproduct = new WeightedCrossproduct(likelihood.design);
            double fallback = likelihood.link.apply(likelihood.constantMean());
            likelihood.design.sweep(block -> {
                weigh(likelihood, block.first(), block.end(), fallback);
                block.addTransposedProduct(likelihood.scores, score);
                crossproduct.add(block, likelihood.weights);
            });
            likelihood.world().allreduce(score, Op.SUM);
            return new FirstStep(score, crossproduct.sum());
        }

        private static void weigh(Likelihood likelihood, int from, int to, double fallback) {
            Response response = likelihood.response;
            Distribution distribution = likelihood.distribution;
            LinkFunction link = likelihood.link;
            var mean = new Mean();
            for (int row = from; row < to; row++) {
                double y = response.y()[row];
                double prior = response.weight()[row];
                if (prior > 0) {
                    double eta = link.apply(distribution.startingMean(y, prior));
                    if (!Double.isFinite(eta) || !distribution.allows(link.invert(eta, mean))) {
                        eta = fallback;
                        link.invert(eta, mean);
                    }
                    double share = prior * mean.slope() / distribution.variance(mean);
                    likelihood.weights[row] = share * mean.slope();
                    likelihood.scores[row] =
                            share * (mean.slope() * (eta - response.offset()[row]) + distribution.residual(y, mean));
                }
            }
        }

        /** Starts from this step, or from a constant linear predictor if that is the only valid or the safer choice. */
        Optional<StartingValues> take(Aliasing aliasing, Likelihood likelihood, Information information) {
            double[] stepped = information.step(score).change();
            Evaluation point = evaluate(likelihood, stepped);
            if (!point.isValid() || !likelihood.family.isCanonical()) {
                Optional<Evaluation> flat = constantPoint(likelihood);
                if (flat.isPresent() && !(point.deviance() < flat.get().deviance())) {
                    stepped = flat.get().coefficients();
                }
                point = evaluate(likelihood, stepped);
            }
            return Optional.of(new StartingValues(aliasing, likelihood, point, information))
                    .filter(start -> start.point.isValid());
        }
    }

    static Evaluation evaluate(Likelihood likelihood, double[] coefficients) {
        return likelihood.at(coefficients, !Irls.reusesInformation(likelihood));
    }

    /**
     * A valid point at which the linear predictor, before its offset, is as near to a constant as the columns allow.
     */
    static Optional<Evaluation> constantPoint(Likelihood likelihood) {
        double[] constant = constantDirection(likelihood);
        double[] offset = likelihood.response.offset();
        double[] weight = likelihood.response.weight();
        double total = 0;
        double[] extremes = {Double.NEGATIVE_INFINITY, Double.NEGATIVE_INFINITY};
        for (int row = 0; row < offset.length; row++) {
            if (weight[row] > 0) {
                total += weight[row] * offset[row];
                extremes[0] = Math.max(extremes[0], offset[row]);
                extremes[1] = Math.max(extremes[1], -offset[row]);
            }
        }
        likelihood.world().allreduce(extremes, Op.MAX);
        double typical = likelihood.world().allreduce(total, Op.SUM) / likelihood.totalWeight;
        double level = likelihood.world().broadcast(likelihood.link.apply(likelihood.constantMean()), 0);
        for (double shift : new double[] {typical, extremes[0], -extremes[1]}) {
            Evaluation point = likelihood.at(
                    Arrays.stream(constant).map(c -> c * (level - shift)).toArray(), false);
            if (point.isValid()) {
                return Optional.of(point);
            }
        }
        return Optional.empty();
    }

    /** The least squares coefficients of a column of ones. */
    private static double[] constantDirection(Likelihood likelihood) {
        var direction = new double[likelihood.design.cols()];
        if (likelihood.design.hasIntercept()) {
            direction[0] = 1;
            return direction;
        }
        double[] weight = likelihood.response.weight();
        return Information.of(likelihood.design, WeightedCrossproduct.of(likelihood.design, weight), weight)
                .map(information ->
                        information.step(likelihood.transposedProduct(weight)).change())
                .orElse(direction);
    }
}

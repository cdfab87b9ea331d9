package tessera.glm.penalty;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.comm.memory.Heap;
import tessera.comm.text.Phase;
import tessera.glm.design.Design;
import tessera.glm.design.RowValues;
import tessera.glm.family.Family;
import tessera.glm.fit.Estimate;
import tessera.table.Pieces;

/** A path of penalized fits, its cross-validation, and the fit that is chosen. Replicated, and collective to make. */
public final class PathEstimate {
    /** The tolerances of {@link ProximalNewton#minimize}. This one is for the chosen λ. */
    private static final double CHOSEN_TOLERANCE = 1e-9;

    private static final double PATH_TOLERANCE = 1e-7;

    /** For the other values on a large design, where a digit costs a pass and the sampling error is far larger. */
    private static final double LARGE_PATH_TOLERANCE = 1e-4;

    private static final double LARGE_ENTRIES = 1e6;

    private static final int MOST_THETA_ROUNDS = 50;

    /** After so many rounds the chosen place stays, since θ and the choice could chase each other for ever. */
    private static final int THETA_ROUNDS_WITH_CHOICE = 4;

    private final PenaltyProblem problem;
    private final List<PathPoint> points = new ArrayList<>();
    private BitSet constant = new BitSet();
    private BitSet aliased = new BitSet();
    private double nullDeviance = Double.NaN;
    private int evaluations;
    private int chosen;
    private @Nullable CrossValidation validation;
    private @Nullable NoSolution failure;
    private @Nullable String failedFold;

    /**
     * Fits the path, and with folds cross-validates it.
     *
     * @param lambdas descending; none for the {@link DefaultPath}
     * @param choice a place on the path; without folds it is the last
     */
    public static PathEstimate of(
            PenaltyProblem problem,
            List<Double> lambdas,
            Optional<FoldAssignment> folds,
            ToIntFunction<CrossValidation> choice) {
        if (!problem.family().estimatesTheta()) {
            return new PathEstimate(problem, lambdas, folds, choice);
        }
        // The deviance is defined for one θ, so the whole path has that of the chosen fit. They are found by turns.
        Family family = familyAt(problem, new double[problem.design().cols()], problem.free());
        ToIntFunction<CrossValidation> rule = choice;
        for (int round = 1; ; round++) {
            var estimate = new PathEstimate(problem.with(family), lambdas, folds, rule);
            if (estimate.failure != null) {
                return estimate;
            }
            Family next = familyAt(problem, estimate.coefficients(), new BitSet());
            if (!(Math.abs(dispersion(next) - dispersion(family)) > 1e-8 * dispersion(next) + 1e-12)) {
                return estimate;
            }
            if (round == MOST_THETA_ROUNDS) {
                estimate.failure =
                        new NoSolution(estimate.points.get(estimate.chosen).lambda(), new BitSet());
                return estimate;
            }
            family = next;
            int place = estimate.chosen;
            rule = round < THETA_ROUNDS_WITH_CHOICE ? choice : curve -> Math.min(place, curve.means().length - 1);
        }
    }

    /** With the θ of maximum likelihood when some columns are fitted on top of given coefficients. Poisson if that is infinite. */
    private static Family familyAt(PenaltyProblem problem, double[] coefficients, BitSet fitted) {
        Design design = problem.design();
        RowValues eta = RowValues.of(design.collect(block -> block.multiply(coefficients), design.layoutFor(1)));
        return Estimate.of(
                        design.select(fitted.stream().toArray())
                                .centred(problem.response().weight()),
                        problem.response().plusOffset(1, eta),
                        problem.family())
                .family();
    }

    private static double dispersion(Family family) {
        return family.isNegativeBinomial() ? 1 / family.theta() : 0;
    }

    private PathEstimate(
            PenaltyProblem problem,
            List<Double> lambdas,
            Optional<FoldAssignment> folds,
            ToIntFunction<CrossValidation> choice) {
        this.problem = problem;
        Communicator world = problem.design().world();
        double vectors = 4 * SecantSteps.MEMORY + 32 + 1.5 * (lambdas.isEmpty() ? DefaultPath.LENGTH : lambdas.size());
        double size = (double) problem.design().cols() * problem.rowLoss().predictors();
        world.agree(() -> new Heap(world).require("The penalized path", vectors * size * Double.BYTES));
        try {
            var solver = new PathSolver(problem, new BitSet(), false);
            constant = solver.constant();
            aliased = solver.aliased();
            nullDeviance = solver.nullDeviance();
            trace(solver, lambdas);
            if (folds.isPresent()) {
                validation = validate(folds.get());
                chosen = choice.applyAsInt(validation);
            }
            points.set(chosen, solver.refine(points.get(chosen), CHOSEN_TOLERANCE));
            evaluations = solver.evaluations();
        } catch (NoSolution e) {
            failure = e;
        }
    }

    private void trace(PathSolver solver, List<Double> given) throws NoSolution {
        List<Double> lambdas = given.isEmpty() ? solver.defaultLambdas() : given;
        try (var phase = Phase.steps("lambda", lambdas.size())) {
            for (double lambda : lambdas) {
                phase.next();
                points.add(solver.solve(lambda, pathTolerance()));
                chosen = points.size() - 1;
                evaluations = solver.evaluations();
                if (given.isEmpty() && DefaultPath.endsAfter(points, nullDeviance, problem)) {
                    return;
                }
            }
        }
    }

    private double pathTolerance() {
        double entries = (double) problem.response().statistics().rows()
                * problem.design().cols();
        return entries > LARGE_ENTRIES ? LARGE_PATH_TOLERANCE : PATH_TOLERANCE;
    }

    private CrossValidation validate(FoldAssignment folds) throws NoSolution {
        var deviances = new double[points.size()][folds.count()];
        var weights = new double[folds.count()];
        try (var outer = Phase.steps("fold", folds.count())) {
            for (int fold = 0; fold < folds.count(); fold++) {
                outer.next();
                failedFold = folds.name(fold);
                var solver = new PathSolver(problem, folds.rows(fold), true);
                weights[fold] = problem.response().statistics().weight() - solver.weight();
                try (var inner = Phase.steps("lambda", points.size())) {
                    for (int k = 0; k < points.size(); k++) {
                        inner.next();
                        deviances[k][fold] = solver.solve(points.get(k).lambda(), pathTolerance())
                                .heldOutDeviance();
                    }
                }
            }
        }
        failedFold = null;
        CrossValidation curve = CrossValidation.of(deviances, weights);
        if (points.size() > 1 && curve.undefined() == points.size()) {
            throw new TesseraException("Cross-validation cannot choose, since at every lambda the "
                    + problem.family().link() + " link gives some held-out row an impossible mean. Give larger"
                    + " lambdas, or choose another link.");
        }
        return curve;
    }

    /** With θ filled in. It is Poisson if a negative binomial's θ is infinite. */
    public Family family() {
        return problem.family();
    }

    /** As far as the path got. */
    public List<PathPoint> points() {
        return List.copyOf(points);
    }

    /** The place of the chosen point, if there are any. */
    public int chosen() {
        return chosen;
    }

    /** Those of the chosen point, or NaN if there is none. */
    public double[] coefficients() {
        int size = problem.coefficients();
        return points.isEmpty()
                ? DoubleStream.generate(() -> Double.NaN).limit(size).toArray()
                : points.get(chosen).coefficients().toDense(size);
    }

    /** For a response with levels: the log-probability of each row's own, at the chosen point. Collective unless the layout is whole. */
    public Pieces<double[]> logProbabilities(Pieces<?> layout) {
        Design design = problem.design();
        RowLoss loss = problem.rowLoss();
        double[] own = loss.unreport(coefficients());
        var rows = new RowLoss.Rows(problem.response(), design.blockHeight(), loss.predictors());
        return design.collect(
                block -> {
                    rows.response.load(block.first(), block.rows());
                    for (int m = 0; m < loss.predictors(); m++) {
                        block.multiply(
                                Arrays.copyOfRange(own, m * design.cols(), (m + 1) * design.cols()), rows.eta[m]);
                    }
                    loss.evaluate(rows, 0, 0);
                    Arrays.setAll(rows.deviances, i -> rows.deviances[i] / (-2 * rows.response.weight[i]));
                    return rows.deviances;
                },
                layout);
    }

    public Optional<CrossValidation> validation() {
        return Optional.ofNullable(validation);
    }

    public Optional<NoSolution> failure() {
        return Optional.ofNullable(failure);
    }

    /** The fold that was left out in the {@link #failure}, if any was. */
    public Optional<String> failedFold() {
        return Optional.ofNullable(failedFold);
    }

    /** The penalized columns that do not vary. */
    public BitSet constant() {
        return constant;
    }

    /** The unpenalized columns that are combinations of earlier ones. */
    public BitSet aliased() {
        return aliased;
    }

    public double nullDeviance() {
        return nullDeviance;
    }

    /** How often the loss of all rows was evaluated. */
    public int evaluations() {
        return evaluations;
    }
}

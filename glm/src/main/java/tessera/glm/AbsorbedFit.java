package tessera.glm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Slice;
import tessera.comm.TesseraException;
import tessera.comm.memory.Heap;
import tessera.glm.absorb.AbsorbedEstimate;
import tessera.glm.absorb.AbsorbedEstimate.Effects;
import tessera.glm.absorb.DummyRank;
import tessera.glm.design.Design;
import tessera.glm.design.ModelFrame;
import tessera.glm.design.Response;
import tessera.glm.design.RowValues;
import tessera.glm.fit.Deviances;
import tessera.glm.fit.Termination;
import tessera.glm.formula.Role;
import tessera.glm.information.CoefficientMatrix;
import tessera.glm.level.Levels;
import tessera.glm.limit.Limit;
import tessera.glm.text.Digits;
import tessera.table.Pieces;
import tessera.table.Table;
import tessera.table.text.DistinctStrings;

/** A fit with absorbed factors. They stand in for the intercept, which is the first column of the frame's design. */
final class AbsorbedFit implements FitResult {
    /** What a model holds for a level beside its label: three numbers, and the message in which the label arrives. */
    private static final int BYTES_PER_LEVEL = 56;

    private final ModelFrame frame;
    private final Communicator world;
    private final Design slopes;
    private final List<GroupingFactor> factors;
    private final AbsorbedEstimate absorbed;
    private final CoefficientMatrix covarianceRoot;
    private final Summary summary;
    private final double[] linearPredictor;

    /** Collective. */
    AbsorbedFit(Specification specification, ModelFrame frame) {
        this.frame = frame;
        world = frame.table().communicator();
        Summarizer.requireRows(frame);
        slopes = specification
                .workingDesign(frame)
                .select(IntStream.range(1, frame.design().cols()).toArray());
        factors = world.measure("glm levels", 0, () -> GroupingFactor.of(frame, Role.ABSORBED, List.of()));
        List<Levels> levels = factors.stream().map(GroupingFactor::levels).toList();
        absorbed = world.measure(
                "glm fit", 0, () -> new AbsorbedEstimate(slopes, frame.response(), specification.family(), levels));
        if (absorbed.response().statistics().rows() == 0) {
            throw new TesseraException("No row is left to fit: no level of the absorbed factors has a finite effect,"
                    + " since the response does not vary within levels. Absorb fewer or coarser factors.");
        }
        Summarizer summarizer = world.measure(
                "glm summary", 0, () -> new Summarizer(specification, frame, absorbed.estimate(), basis()));
        CoefficientMatrix root = summarizer.covarianceRoot();
        covarianceRoot = slopes.cols() > specification.widestReplicated() ? root : root.gathered();
        summary = summarizer.summary(
                Design.ofColumns(world, absorbed.response().rows(), true, List.of(RowValues.constant(1))),
                covarianceRoot);
        linearPredictor = absorbed.linearPredictor();
    }

    private Summarizer.Basis basis() {
        var counts = new ArrayList<Absorption.Factor>();
        for (int f = 0; f < factors.size(); f++) {
            int count = absorbed.factors().get(f).count();
            counts.add(new Absorption.Factor(
                    factors.get(f).name(), count, factors.get(f).levels().count() - count));
        }
        long dropped = frame.response().statistics().rows()
                - absorbed.response().statistics().rows();
        DummyRank rank = absorbed.rank();
        return new Summarizer.Basis(
                absorbed.response(),
                absorbed.estimate().family().isBinomial()
                        ? RowValues.of(absorbed.route().move(frame.trials()))
                        : RowValues.constant(1),
                Optional.of(new Absorption(List.copyOf(counts), rank.value(), rank.isExact(), dropped)),
                clustering(),
                absorbed.isPoorlyConnected()
                        ? List.of("The absorbed factors are too poorly connected for their effects to be found.")
                        : List.of());
    }

    private Optional<Clustering> clustering() {
        List<GroupingFactor> clusters = GroupingFactor.of(frame, Role.CLUSTER, factors);
        List<Levels> used = clusters.stream()
                .map(kind -> factors.contains(kind)
                        ? absorbed.factors().get(factors.indexOf(kind))
                        : kind.levels().without(absorbed.dropped()))
                .toList();
        long nested = 0;
        for (Levels factor : absorbed.factors()) {
            nested += used.stream().anyMatch(factor::isNestedIn) ? factor.count() - 1 : 0;
        }
        return clusters.isEmpty()
                ? Optional.empty()
                : Optional.of(new Clustering(
                        Clustering.kinds(clusters, used),
                        used.stream().map(absorbed.route()::move).toList(),
                        nested));
    }

    @Override
    public Summary summary() {
        return summary;
    }

    @Override
    public CoefficientMatrix covarianceRoot() {
        return covarianceRoot;
    }

    @Override
    public Optional<String> whyNoModel() {
        if (absorbed.estimate().termination() != Termination.CONVERGED) {
            return Optional.of("the search did not converge");
        }
        return absorbed.estimate().rows() == 0 ? Optional.of("every row is separated") : Optional.empty();
    }

    @Override
    public Model model() {
        List<Effects> mine = absorbed.effects(factors.stream()
                .<IntFunction<String>>map(factor -> row -> GroupingFactor.key(factor.columns(), row))
                .toList());
        requireRoom(mine.stream().map(Effects::levels).toList());
        List<AbsorbedEffects.Factor> gathered = mine.stream()
                .sorted(Comparator.comparingInt(Effects::factor))
                .map(this::gather)
                .toList();
        return new Model(
                summary.formula(),
                summary.family(),
                frame.encoding(),
                afterIntercept(absorbed.estimate().coefficients()),
                ModelCovariance.OMITTED,
                List.of(),
                Limit.NONE,
                new AbsorbedEffects(gathered, unlessZero(afterIntercept(absorbed.nullSlopes()))),
                Optional.of(SavedResponse.of(frame)));
    }

    private void requireRoom(List<List<String>> levels) {
        long count = world.allreduce(levels.stream().mapToLong(List::size).sum(), Op.SUM);
        double labels = world.allreduce(
                levels.stream().mapToDouble(DistinctStrings::bytes).sum(), Op.SUM);
        world.agree(() -> new Heap(world)
                .require(
                        "A model with all " + Digits.count(count) + " absorbed levels on every rank",
                        labels + BYTES_PER_LEVEL * (double) count));
    }

    private AbsorbedEffects.Factor gather(Effects mine) {
        int[] counts = world.allgather(mine.levels().size());
        List<String> levels = world.allgatherStrings(mine.levels()).stream()
                .flatMap(List::stream)
                .toList();
        UnaryOperator<double[]> gathered = part -> {
            var all = new double[levels.size()];
            world.allgather(Slice.of(part), Slice.of(all), counts);
            return all;
        };
        return new AbsorbedEffects.Factor(
                factors.get(mine.factor()).name(),
                levels,
                gathered.apply(mine.values()),
                unlessZero(gathered.apply(mine.connection())),
                unlessZero(gathered.apply(mine.aliasing())));
    }

    private static double[] afterIntercept(double[] values) {
        var all = new double[values.length + 1];
        System.arraycopy(values, 0, all, 1, values.length);
        return all;
    }

    private static double[] unlessZero(double[] values) {
        return Arrays.stream(values).allMatch(value -> value == 0) ? new double[0] : values;
    }

    /** This rank's share. Collective. */
    List<LevelEffect> effects() {
        List<IntFunction<String>> labels = factors.stream()
                .<IntFunction<String>>map(factor -> factor::label)
                .toList();
        var rows = new ArrayList<LevelEffect>();
        for (Effects mine : absorbed.effects(labels)) {
            for (int k = 0; k < mine.levels().size(); k++) {
                rows.add(new LevelEffect(
                        factors.get(mine.factor()).name(),
                        mine.levels().get(k),
                        mine.values()[k],
                        mine.groups()[k],
                        mine.references().get(k)));
            }
        }
        return rows;
    }

    /** The deviance with other columns beside the factors. */
    private double refit(Design columns, Response response) {
        return Deviances.of(
                () -> new AbsorbedEstimate(columns, response, summary.family(), absorbed.factors()).estimate());
    }

    @Override
    public List<Interval> profileIntervals(double level) {
        return new ProfileLikelihood(slopes, frame.response(), absorbed.estimate(), summary, level, this::refit)
                .intervals();
    }

    @Override
    public List<DevianceStep> anova() {
        return DevianceStep.table(
                frame, slopes, absorbed.estimate().kept(), summary, 1, first -> refit(first, frame.response()));
    }

    @Override
    public Reduced reduced(int[] columns) {
        Design fewer =
                slopes.select(IntStream.of(columns).skip(1).map(j -> j - 1).toArray());
        return Reduced.of(
                absorbed.estimate(),
                () -> new AbsorbedEstimate(fewer, frame.response(), summary.family(), absorbed.factors()).estimate());
    }

    /** That of each of this rank's rows, which is finite only in those that were fitted. */
    double[] linearPredictor() {
        return linearPredictor;
    }

    private Pieces<FittedRows> rows() {
        return Pieces.of(new FittedRows(frame, summary.family(), linearPredictor, 0), linearPredictor.length);
    }

    @Override
    public double[] fitted() {
        return rows().get(0).fitted();
    }

    @Override
    public Table diagnostics() {
        return FittedRows.diagnostics(frame, rows(), rows().read(RowValues.constant(Double.NaN)), summary);
    }

    @Override
    public BinnedFit binned() {
        return BinnedFit.of(world, rows(), summary);
    }
}

package tessera.glm;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.dmat.DdMatrix;
import tessera.glm.design.Design;
import tessera.glm.design.ModelFrame;
import tessera.glm.design.SizeLimit;
import tessera.glm.family.Family;
import tessera.glm.family.Link;
import tessera.glm.fit.Estimate;
import tessera.glm.formula.Formula;
import tessera.glm.formula.Terms;
import tessera.grid.Grid;
import tessera.table.Groups;
import tessera.table.Table;
import tessera.table.text.ColumnNames;

/**
 * A generalized linear model to be fitted. Immutable, so one instance can serve many tables and all ranks.
 *
 * {@snippet :
 * GlmFit fit = Glm.of("claims ~ region + age + offset(log(holders))", Family.poisson()).fit(table);
 * world.println(fit.summary());
 * }
 *
 * <p>An iteration costs n p² operations shared among the ranks, and keeps nothing for each row. Up to 1,000 columns,
 * every rank holds a few p x p matrices, and moves O(p² log P) numbers whatever n is. Those of a wider model are
 * block-cyclic: a rank holds O(p² / P) numbers, and receives O(n p / √P).
 */
public final class Glm {
    private final Formula formula;
    private final Family family;
    private final @Nullable String weights;
    private final boolean firth;
    private final Covariance covariance;
    private final int widestReplicated;

    private Glm(
            Formula formula,
            Family family,
            @Nullable String weights,
            boolean firth,
            Covariance covariance,
            int widestReplicated) {
        if (firth && !(family.isBinomial() && family.hasLikelihood() && family.link() == Link.LOGIT)) {
            throw new TesseraException(
                    "Firth's method needs the binomial family and the logit link, not " + family + ".");
        }
        if (firth && covariance != Covariance.MODEL) {
            throw new TesseraException("Robust standard errors are not defined for Firth's method.");
        }
        this.formula = formula;
        this.family = family;
        this.weights = weights;
        this.firth = firth;
        this.covariance = covariance;
        this.widestReplicated = widestReplicated;
    }

    /** Throws a {@link TesseraException} that points at the place if the formula is malformed. */
    public static Glm of(String formula, Family family) {
        return new Glm(Formula.parse(formula), family, null, false, Covariance.MODEL, SizeLimit.WIDEST_REPLICATED);
    }

    /** With prior weights from a column. For a binomial response of shares, they are the numbers of trials. */
    public Glm withWeights(String column) {
        return new Glm(formula, family, column, firth, covariance, widestReplicated);
    }

    /** With a column added to the linear predictor as it is. */
    public Glm withOffset(String column) {
        return new Glm(formula.plusOffset(column), family, weights, firth, covariance, widestReplicated);
    }

    /** By Firth's penalized likelihood, which gives a logistic model finite estimates even for separated data. */
    public Glm withFirth() {
        return new Glm(formula, family, weights, true, covariance, widestReplicated);
    }

    public Glm withCovariance(Covariance kind) {
        return new Glm(formula, family, weights, firth, kind, widestReplicated);
    }

    /** With its p x p matrices distributed from another width on. */
    Glm withWidestReplicated(int columns) {
        return new Glm(formula, family, weights, firth, covariance, columns);
    }

    /** Which of a file's columns a fit needs. */
    public List<String> columns(List<String> available) {
        var needed = new ArrayList<>(formula.expand(available).mentioned());
        if (weights != null) {
            needed.add(weights);
        }
        return needed;
    }

    /**
     * Which of a file's columns the fits of its groups need, keys first. A dot in the formula does not stand for the
     * keys, unless the formula also names one.
     */
    public List<String> columns(List<String> available, List<String> keys) {
        return Stream.concat(keys.stream(), modelColumns(available, keys).stream())
                .toList();
    }

    List<String> modelColumns(List<String> available, List<String> keys) {
        var others = new ArrayList<>(available);
        keys.forEach(key -> others.remove(available.get(ColumnNames.indexOf(available, key))));
        try {
            return columns(others);
        } catch (TesseraException _) {
            return columns(available);
        }
    }

    /** Fits each group as its rows alone would be fitted. A group that fails does not stop the others. Collective. */
    public GroupFits fit(Groups groups) {
        return fit(groups, InferenceOptions.DEFAULTS);
    }

    /** The same with more than a summary of each fit. They are computed at once, since a group's rows are not kept. */
    public GroupFits fit(Groups groups, InferenceOptions options) {
        return GroupFits.of(
                this, groups, options, SizeLimit.widestAlone(groups.table().communicator()));
    }

    /** Fits the table's complete rows. Collective. See {@link Summary#status} before trusting the result. */
    public GlmFit fit(Table table) {
        return fit(frame(table));
    }

    ModelFrame frame(Table table) {
        Terms terms = formula.expand(table.names());
        return table.communicator().measure("glm design", 0, () -> ModelFrame.of(table, terms, family, weights));
    }

    /**
     * Fits a response vector to the columns of a matrix, as R's {@code glm.fit} does. Unless it names them, they are
     * x1, x2 and so on. A first column of ones is the intercept, and none is added. Collective.
     */
    public static GlmFit fit(DdMatrix x, DdMatrix y, Family family) {
        return MatrixData.of(x).with("y", y).fit(family);
    }

    /** The same with vectors of prior weights and of offsets. */
    public static GlmFit fit(DdMatrix x, DdMatrix y, Family family, DdMatrix weights, DdMatrix offset) {
        return MatrixData.of(x)
                .with("y", y)
                .with(MatrixData.WEIGHTS, weights)
                .with(MatrixData.OFFSET, offset)
                .fit(family);
    }

    GlmFit fit(ModelFrame frame) {
        Design centred = frame.design().centred(frame.response().weight());
        Communicator world = centred.world();
        boolean isWide = centred.cols() > widestReplicated || !SizeLimit.allowsReplication(world, centred.cols());
        Design design = isWide ? centred.distributedOver(Grid.of(world)) : centred;
        Estimate estimate = world.measure(
                "glm fit",
                0,
                () -> firth
                        ? Estimate.byFirth(design, frame.response(), family)
                        : Estimate.of(design, frame.response(), family));
        return world.measure("glm summary", 0, () -> new GlmFit(this, frame, design, estimate));
    }

    void requireMaximumLikelihood() {
        if (firth || covariance != Covariance.MODEL) {
            throw new TesseraException(
                    "Profile intervals and the analysis of deviance compare likelihoods, so they cannot be had"
                            + " with Firth's method or robust standard errors.");
        }
    }

    Formula formula() {
        return formula;
    }

    Family family() {
        return family;
    }

    int widestReplicated() {
        return widestReplicated;
    }

    boolean firth() {
        return firth;
    }

    Covariance covariance() {
        return covariance;
    }
}

package tessera.bench.sweep;

import static tessera.dmat.Missing.SKIP;
import static tessera.dmat.Statistic.MEAN;

import java.util.List;
import tessera.bench.sweep.Trial.Call;
import tessera.dmat.DdMatrix;

/** Norms, and statistics of all entries, of columns and of rows. */
record StatisticCalls(DdMatrix a, DdMatrix u) {
    List<Call> all() {
        DdMatrix twin = a.copy();
        DdMatrix mask = a.greaterThan(0);
        DdMatrix nearOne = a.map(x -> 1 + x / 1e4);
        DdMatrix holes = MatrixOperations.withHoles(a);
        return List.of(
                new Call("a.anyNaN()", "isnan(a.max())", () -> a.anyNaN()),
                new Call("a.hasUncountable()", "not isfinite(a).all()", () -> a.hasUncountable()),
                new Call("a.isIdentical(twin, 0)", "array_equal(a, twin)", () -> a.isIdentical(twin, 0)),
                new Call("mask.any()", "mask.any()", () -> mask.any()),
                new Call("u.all()", "u.all()", () -> u.all()),
                new Call("a.dot(u)", "vdot(a, u)", () -> a.dot(u)),
                new Call("a.trace()", "trace(a)", () -> a.trace()),
                new Call("a.normF()", "linalg.norm(a)", () -> a.normF()),
                new Call("a.norm1()", "linalg.norm(a, 1)", () -> a.norm1()),
                new Call("a.normInf()", "linalg.norm(a, inf)", () -> a.normInf()),
                new Call("a.elementMaxAbs()", "maximum(a.max(), -a.min())", () -> a.elementMaxAbs()),
                new Call("a.elementMinAbs()", "abs(a).min()", () -> a.elementMinAbs()),
                new Call(
                        "a.whichMax().orElseThrow().row()",
                        "a.argmax() // n",
                        () -> a.whichMax().orElseThrow().row()),
                new Call("a.elementSum()", "a.sum()", () -> a.elementSum()),
                new Call("a.colSums()", "a.sum(0)", () -> a.colSums()),
                new Call("a.rowSums()", "a.sum(1)", () -> a.rowSums()),
                new Call("a.mean()", "a.mean()", () -> a.mean()),
                new Call("a.colMeans()", "a.mean(0)", () -> a.colMeans()),
                new Call("a.rowMeans()", "a.mean(1)", () -> a.rowMeans()),
                new Call("holes.aggregate(MEAN, SKIP)", "nanmean(holes)", () -> holes.aggregate(MEAN, SKIP)),
                new Call("holes.colAggregate(MEAN, SKIP)", "nanmean(holes, 0)", () -> holes.colAggregate(MEAN, SKIP)),
                new Call("holes.rowAggregate(MEAN, SKIP)", "nanmean(holes, 1)", () -> holes.rowAggregate(MEAN, SKIP)),
                new Call("nearOne.prod()", "nearOne.prod()", () -> nearOne.prod()),
                new Call("nearOne.colProds()", "nearOne.prod(0)", () -> nearOne.colProds()),
                new Call("nearOne.rowProds()", "nearOne.prod(1)", () -> nearOne.rowProds()),
                new Call("a.variance()", "a.var(ddof=1)", () -> a.variance()),
                new Call("a.colVars()", "a.var(0, ddof=1)", () -> a.colVars()),
                new Call("a.rowVars()", "a.var(1, ddof=1)", () -> a.rowVars()),
                new Call("a.elementMax()", "a.max()", () -> a.elementMax()),
                new Call("a.colMaxs()", "a.max(0)", () -> a.colMaxs()),
                new Call("a.rowMaxs()", "a.max(1)", () -> a.rowMaxs()),
                new Call("a.median()", "median(a)", () -> a.median()),
                new Call("a.colMedians()", "median(a, 0)", () -> a.colMedians()),
                new Call("a.rowMedians()", "median(a, 1)", () -> a.rowMedians()),
                new Call("a.quantile(0.1, 0.5, 0.9)", "quantile(a, (0.1, 0.5, 0.9))", () -> a.quantile(0.1, 0.5, 0.9)),
                new Call("a.colQuantiles(0.1, 0.9)", "quantile(a, (0.1, 0.9), 0)", () -> a.colQuantiles(0.1, 0.9)),
                new Call("a.rowQuantiles(0.1, 0.9)", "quantile(a, (0.1, 0.9), 1)", () -> a.rowQuantiles(0.1, 0.9)),
                new Call("a.colWhichMin()", "a.argmin(0)", () -> a.colWhichMin()),
                new Call("a.rowWhichMin()", "a.argmin(1)", () -> a.rowWhichMin()),
                new Call("mask.colAnys()", "mask.any(0)", () -> mask.colAnys()),
                new Call("mask.rowAnys()", "mask.any(1)", () -> mask.rowAnys()),
                new Call(
                        "a.applyRows(x -> x[1] - x[0])",
                        "apply_along_axis(lambda x: x[1] - x[0], 1, a)",
                        () -> a.applyRows(x -> x[1] - x[0])),
                new Call(
                        "a.applyCols(x -> x[1] - x[0])",
                        "apply_along_axis(lambda x: x[1] - x[0], 0, a)",
                        () -> a.applyCols(x -> x[1] - x[0])),
                new Call("a.mapRows(x -> x)", "apply_along_axis(lambda x: x, 1, a)", () -> a.mapRows(x -> x)),
                new Call("a.mapCols(x -> x)", "apply_along_axis(lambda x: x, 0, a)", () -> a.mapCols(x -> x)),
                new Call("a.scale()", "(a - a.mean(0)) / a.std(0, ddof=1)", () -> a.scale()),
                new Call(
                        "a.summary().columns().size()",
                        "(quantile(a, (0, 0.25, 0.5, 0.75, 1), 0), a.mean(0), isnan(a).sum(0))[1].size",
                        () -> a.summary().columns().size()));
    }
}

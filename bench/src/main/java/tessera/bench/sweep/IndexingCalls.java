package tessera.bench.sweep;

import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import tessera.bench.sweep.Trial.Call;
import tessera.dmat.DdMatrix;

/** Taking, rearranging and overwriting parts of a matrix. Where NumPy would return a view, it makes a copy. */
final class IndexingCalls {
    private final DdMatrix a;
    private final DdMatrix u;
    private final DdMatrix work;
    private final DdMatrix mask;
    private final DdMatrix quarter;
    private final long m;
    private final long n;
    private final long[] rows;
    private final long[] cols;

    IndexingCalls(DdMatrix a, DdMatrix u, DdMatrix work) {
        this.a = a;
        this.u = u;
        this.work = work;
        m = a.getNumRows();
        n = a.getNumCols();
        mask = a.greaterThan(0);
        quarter = u.extractMatrix(0, m / 2, 0, n / 2);
        rows = scatteredHalf(m);
        cols = scatteredHalf(n);
    }

    List<Call> reading() {
        DdMatrix rowVector =
                DdMatrix.of(a.grid(), Arrays.stream(rows).asDoubleStream().toArray());
        DdMatrix rowMask = mask.getColumn(0);
        DdMatrix colMask = mask.getRow(0);
        DdMatrix holes = MatrixOperations.withHoles(a);
        DdMatrix corner = a.extractMatrix(0, 2, 0, 2);
        return List.of(
                new Call("a.get(m / 2, n / 2)", "a[m // 2, n // 2]", () -> a.get(m / 2, n / 2)),
                new Call(
                        "a.extractMatrix(m / 5, m, n / 5, n)",
                        "a[m // 5:, n // 5:].copy()",
                        () -> a.extractMatrix(m / 5, m, n / 5, n)),
                new Call("a.rows(m / 3, m)", "a[m // 3:].copy()", () -> a.rows(m / 3, m)),
                new Call("a.cols(n / 3, n)", "a[:, n // 3:].copy()", () -> a.cols(n / 3, n)),
                new Call("a.getRow(m / 2)", "a[m // 2].copy()", () -> a.getRow(m / 2)),
                new Call("a.getColumn(n / 2)", "a[:, n // 2].copy()", () -> a.getColumn(n / 2)),
                new Call("a.head()", "a[:6].copy()", () -> a.head()),
                new Call("a.selectRows(rows)", "a[rows]", () -> a.selectRows(rows)),
                new Call("a.selectRows(rowVector)", "a[rows]", () -> a.selectRows(rowVector)),
                new Call("a.selectCols(cols)", "a[:, cols]", () -> a.selectCols(cols)),
                new Call("a.extractMatrix(rows, cols)", "a[rows][:, cols]", () -> a.extractMatrix(rows, cols)),
                new Call("a.dropRows(rows)", "delete(a, rows, 0)", () -> a.dropRows(rows)),
                new Call("a.dropCols(cols)", "delete(a, cols, 1)", () -> a.dropCols(cols)),
                new Call("a.filterRows(rowMask)", "a[rowFlags]", () -> a.filterRows(rowMask)),
                new Call("a.filterCols(colMask)", "a[:, colFlags]", () -> a.filterCols(colMask)),
                new Call("holes.completeCases()", "~isnan(holes).any(1)", () -> holes.completeCases()),
                new Call("holes.naOmit()", "holes[~isnan(holes).any(1)]", () -> holes.naOmit()),
                new Call("a.select(mask)", "a[flags]", () -> a.select(mask)),
                new Call("mask.which()", "nonzero(flags)", () -> mask.which()),
                new Call("a.transpose()", "a.T.copy()", () -> a.transpose()),
                new Call("a.cbind(u)", "hstack((a, u))", () -> a.cbind(u)),
                new Call("a.rbind(u)", "vstack((a, u))", () -> a.rbind(u)),
                new Call("a.combine(0, n, u)", "hstack((a, u))", () -> a.combine(0, n, u)),
                new Call("quarter.kron(corner)", "kron(quarter, corner)", () -> quarter.kron(corner)),
                new Call("a.asVector()", "a.flatten()", () -> a.asVector()),
                new Call("a.asMatrix(n, m)", "a.flatten().reshape(n, m)", () -> a.asMatrix(n, m)),
                new Call("a.diagonal()", "a.diagonal().copy()", () -> a.diagonal()),
                new Call("a.lowerTriangle()", "tril(a)", () -> a.lowerTriangle()),
                new Call("a.upperTriangle()", "triu(a)", () -> a.upperTriangle()));
    }

    List<Call> writing() {
        DdMatrix row = u.getRow(0);
        DdMatrix col = u.getColumn(0);
        DdMatrix someRows = a.selectRows(rows);
        DdMatrix someCols = a.selectCols(cols);
        DdMatrix selected = a.select(mask);
        return List.of(
                update("work.setTo(u)", "assign(work, ..., u)", () -> work.setTo(u)),
                update(
                        "work.set(m / 2, n / 2, 3)",
                        "assign(work, (m // 2, n // 2), 3)",
                        () -> work.set(m / 2, n / 2, 3)),
                update(
                        "work.insertIntoThis(3, 3, quarter)",
                        "assign(work, s_[3:3 + m // 2, 3:3 + n // 2], quarter)",
                        () -> work.insertIntoThis(3, 3, quarter)),
                update(
                        "work.submatrix(0, m / 2, 0, n / 2).plusInPlace(1, quarter)",
                        "add(work[:m // 2, :n // 2], quarter, out=work[:m // 2, :n // 2]).base",
                        () -> work.submatrix(0, m / 2, 0, n / 2).plusInPlace(1, quarter)),
                update("work.setRow(m / 2, row)", "assign(work, m // 2, row)", () -> work.setRow(m / 2, row)),
                update(
                        "work.setColumn(n / 2, col)",
                        "assign(work, s_[:, n // 2], col[:, 0])",
                        () -> work.setColumn(n / 2, col)),
                update(
                        "work.setRows(rows, someRows)",
                        "assign(work, rows, someRows)",
                        () -> work.setRows(rows, someRows)),
                update("work.setRows(rows, 2)", "assign(work, rows, 2)", () -> work.setRows(rows, 2)),
                update(
                        "work.setCols(cols, someCols)",
                        "assign(work, s_[:, cols], someCols)",
                        () -> work.setCols(cols, someCols)),
                update("work.setCols(cols, 4)", "assign(work, s_[:, cols], 4)", () -> work.setCols(cols, 4)),
                update(
                        "work.set(rows, cols, quarter)",
                        "assign(work, ix_(rows, cols), quarter)",
                        () -> work.set(rows, cols, quarter)),
                update("work.setWhere(mask, 5)", "putmask(work, flags, 5) or work", () -> work.setWhere(mask, 5)),
                update(
                        "work.setWhere(mask, selected)",
                        "assign(work, flags, selected)",
                        () -> work.setWhere(mask, selected)),
                update("work.setDiagonal(6)", "fill_diagonal(work, 6) or work", () -> work.setDiagonal(6)),
                update(
                        "work.fill(m / 5, m, n / 5, n, 7)",
                        "assign(work, s_[m // 5:, n // 5:], 7)",
                        () -> work.fill(m / 5, m, n / 5, n, 7)),
                update("work.fill(8)", "assign(work, ..., 8)", () -> work.fill(8)),
                new Call("a.copy().reshape(n, m)", "a.flatten().reshape(n, m)", () -> {
                    DdMatrix copy = a.copy();
                    copy.reshape(n, m);
                    return copy;
                }));
    }

    private Call update(String name, String numpy, Runnable change) {
        return MatrixOperations.update(name, numpy, change, work);
    }

    private static long[] scatteredHalf(long length) {
        return LongStream.range(0, length / 2).map(k -> k * 7919 % length).toArray();
    }
}

package tessera.bench.sweep;

import static tessera.dmat.Transpose.NO;
import static tessera.dmat.Transpose.YES;

import java.util.ArrayList;
import java.util.List;
import tessera.bench.sweep.Trial.Call;
import tessera.dmat.Cholesky;
import tessera.dmat.DdMatrix;
import tessera.dmat.Lu;
import tessera.dmat.Qr;

/** Products, distances, factorizations, linear systems and spectra. Each shape gets the calls that suit it. */
final class AlgebraCalls {
    private final DdMatrix a;
    private final DdMatrix u;
    private final DdMatrix work;
    private final DdMatrix b;
    private final DdMatrix x;
    private final DdMatrix centres;
    private final Qr qr;

    AlgebraCalls(DdMatrix a, DdMatrix u, DdMatrix work) {
        this.a = a;
        this.u = u;
        this.work = work;
        b = u.getColumn(0);
        x = u.getRow(0).transpose();
        centres = a.rows(0, 8);
        qr = a.qr();
    }

    List<Call> all() {
        var calls = new ArrayList<>(anyShape());
        if (a.getNumRows() >= a.getNumCols()) {
            calls.addAll(tallOrSquare());
        }
        if (a.getNumRows() <= a.getNumCols()) {
            calls.addAll(wideOrSquare());
        }
        if (a.getNumRows() == a.getNumCols()) {
            calls.addAll(square());
        }
        return calls;
    }

    private List<Call> anyShape() {
        DdMatrix rotated = qr.qty(b);
        return List.of(
                new Call("a.mult(x)", "a @ x", () -> a.mult(x)),
                new Call("a.crossprod(b)", "a.T @ b", () -> a.crossprod(b)),
                new Call("a.mult(diag(x))", "a * x.T", () -> a.mult(DdMatrix.diag(x))),
                new Call("a.dist(centres)", "cdist(a, centres)", () -> a.dist(centres)),
                new Call("a.solve(b)", "scipy.linalg.solve(a, b) if m == n else lstsq(a, b)", () -> a.solve(b)),
                new Call("a.solveMinimumNorm(b)", "linalg.lstsq(a, b)[0]", () -> a.solveMinimumNorm(b)),
                new Call("a.pseudoInverse()", "linalg.pinv(a)", () -> a.pseudoInverse()),
                new Call("a.qr().r()", "linalg.qr(a, 'r')", () -> a.qr().r()),
                new Call("a.lq().l()", "linalg.qr(a.T, 'r')", () -> a.lq().l()),
                new Call("qr.q()", "lapack.dorgqr(qr[:, :m], tau, lwork=64 * n)[0]", () -> qr.q()),
                new Call("qr.qty(b)", "lapack.dormqr('L', 'T', qr[:, :m], tau, b, 64)[0]", () -> qr.qty(b)),
                new Call(
                        "qr.qy(rotated)",
                        "lapack.dormqr('L', 'N', qr[:, :m], tau, rotated, 64)[0]",
                        () -> qr.qy(rotated)),
                new Call("a.svd()", "linalg.svd(a, full_matrices=False)", () -> a.svd()),
                new Call("a.svd(5)", "leading(linalg.svd(a, full_matrices=False), 5)", () -> a.svd(5)),
                new Call(
                        "a.randomizedSvd(5, 10, 2, 1).singularValues()",
                        "randomized_svd(a, 5, n_oversamples=10, n_iter=2, random_state=1)[1]",
                        0.1,
                        () -> a.randomizedSvd(5, 10, 2, 1).singularValues()),
                new Call("a.singularValues()", "linalg.svdvals(a)", () -> a.singularValues()),
                new Call(
                        "a.pca().scores()",
                        "PCA(svd_solver='covariance_eigh' if m > 10 * n else 'full').fit_transform(a)",
                        () -> a.pca().scores()));
    }

    private List<Call> tallOrSquare() {
        return List.of(
                new Call("a.crossprod()", "a.T @ a", () -> a.crossprod()),
                new Call("a.crossprod(u)", "a.T @ u", () -> a.crossprod(u)),
                new Call("a.crossprod(diag(b))", "a.T @ (a * b)", () -> a.crossprod(DdMatrix.diag(b))),
                new Call("a.cov()", "cov(a, rowvar=False)", () -> a.cov()),
                new Call("a.cor()", "corrcoef(a, rowvar=False)", () -> a.cor()),
                new Call("a.cov(u)", "(a - a.mean(0)).T @ (u - u.mean(0)) / (m - 1)", () -> a.cov(u)),
                new Call(
                        "a.lmFit(b).coefficients()",
                        "scipy.linalg.lstsq(a, b, lapack_driver='gelsy')[0] if m == n else lstsq(a, b)",
                        () -> a.lmFit(b).coefficients()),
                new Call(
                        "qr.solve(b)",
                        "solve_triangular(qr[:n], lapack.dormqr('L', 'T', qr, tau, b, 64)[0][:n])",
                        () -> qr.solve(b)),
                new Call(
                        "a.kmeans(centres, 10).withinSumOfSquares()",
                        "KMeans(len(centres), init=centres, max_iter=10, tol=0).fit(a).inertia_",
                        0.01,
                        () -> a.kmeans(centres, 10).withinSumOfSquares()),
                new Call(
                        "a.kmeans(8, 1, 10).withinSumOfSquares()",
                        "KMeans(8, n_init=1, max_iter=10, tol=0, random_state=1).fit(a).inertia_",
                        0.05,
                        () -> a.kmeans(8, 1, 10).withinSumOfSquares()));
    }

    private List<Call> wideOrSquare() {
        return List.of(
                new Call("a.tcrossprod()", "a @ a.T", () -> a.tcrossprod()),
                new Call("a.tcrossprod(u)", "a @ u.T", () -> a.tcrossprod(u)),
                new Call("a.dist()", "squareform(pdist(a))", () -> a.dist()));
    }

    private List<Call> square() {
        long n = a.getNumRows();
        DdMatrix s = a.crossprod()
                .divide(2.0 * n)
                .plus(DdMatrix.identity(a.grid(), n).scale(0.6));
        DdMatrix corner = s.extractMatrix(0, 2 * n / 5, 0, 2 * n / 5);
        DdMatrix symmetric = a.symmetrize();
        Cholesky cholesky = s.cholesky();
        DdMatrix lower = cholesky.lower();
        DdMatrix upper = cholesky.upper();
        Lu lu = a.lu();
        return List.of(
                new Call("a.mult(u)", "a @ u", () -> a.mult(u)),
                update(
                        "work.addProduct(2, a, NO, u, YES, 0)",
                        "blas.dgemm(2, u.T, a.T, 0, work.T, trans_a=True, overwrite_c=True)",
                        () -> work.addProduct(2, a, NO, u, YES, 0)),
                new Call("a.plus(diag(x))", "a + diag(x[:, 0])", () -> a.plus(DdMatrix.diag(x))),
                new Call("a.symmetrize()", "(a + a.T) / 2", () -> a.symmetrize()),
                new Call("s.isSymmetric()", "scipy.linalg.issymmetric(s)", () -> s.isSymmetric()),
                new Call(
                        "s.cholesky().logDeterminant()",
                        "2 * log(lapack.dpotrf(s.T, clean=False)[0].diagonal()).sum()",
                        () -> s.cholesky().logDeterminant()),
                new Call("cholesky.lower()", "lower.copy()", () -> cholesky.lower()),
                new Call("cholesky.solve(b)", "lapack.dpotrs(upper, b)[0]", () -> cholesky.solve(b)),
                new Call("cholesky.invert()", "mirrored(lapack.dpotri(upper)[0])", () -> cholesky.invert()),
                new Call("upper.chol2inv()", "mirrored(lapack.dpotri(upper)[0])", () -> upper.chol2inv()),
                new Call(
                        "lower.forwardsolve(b)", "solve_triangular(lower, b, lower=True)", () -> lower.forwardsolve(b)),
                new Call("upper.backsolve(u)", "solve_triangular(upper, u)", () -> upper.backsolve(u)),
                new Call("a.lu().logAbsDeterminant()", "linalg.slogdet(a)[1]", () -> a.lu().logAbsDeterminant()),
                new Call("lu.solve(b)", "lapack.dgetrs(lu, pivots, b)[0]", () -> lu.solve(b)),
                new Call("lu.invert()", "lapack.dgetri(lu, pivots, 64 * n)[0]", () -> lu.invert()),
                new Call("s.determinant()", "linalg.det(s)", () -> s.determinant()),
                new Call("a.rcond()", "lapack.dgecon(lapack.dgetrf(a)[0], linalg.norm(a, 1))[0]", 0.5, () -> a.rcond()),
                new Call("a.solve(u)", "scipy.linalg.solve(a, u)", () -> a.solve(u)),
                new Call("s.solve(b)", "scipy.linalg.solve(s, b, assume_a='pos')", () -> s.solve(b)),
                new Call(
                        "a.solveWithBounds(b).x()",
                        "lapack.dgesvx(a, b)[7]",
                        () -> a.solveWithBounds(b).x()),
                new Call(
                        "a.solver().solve(b)",
                        "scipy.linalg.solve(a, b)",
                        () -> a.solver().solve(b)),
                new Call("a.invert()", "scipy.linalg.inv(a, check_finite=False)", () -> a.invert()),
                new Call("s.invert()", "scipy.linalg.inv(s, check_finite=False, assume_a='pos')", () -> s.invert()),
                new Call("s.expm()", "scipy.linalg.expm(s)", () -> s.expm()),
                new Call("s.eigenvaluesSymmetric()", "linalg.eigvalsh(s)", () -> s.eigenvaluesSymmetric()),
                new Call("s.eigenSymmetric()", "linalg.eigh(s)", () -> s.eigenSymmetric()),
                new Call(
                        "corner.eigenvaluesSymmetric()",
                        "linalg.eigvalsh(corner)",
                        () -> corner.eigenvaluesSymmetric()),
                new Call("corner.eigenSymmetric()", "linalg.eigh(corner)", () -> corner.eigenSymmetric()),
                new Call(
                        "s.eigenSymmetric(0, 5)",
                        "scipy.linalg.eigh(s, subset_by_index=(n - 5, n - 1))",
                        () -> s.eigenSymmetric(0, 5)),
                new Call(
                        "symmetric.eigenSymmetric(s)",
                        "scipy.linalg.eigh(symmetric, s)",
                        () -> symmetric.eigenSymmetric(s)),
                new Call(
                        "u.eigenLargest(1).moduli()",
                        "eigs(u, 1)[0].real",
                        () -> u.eigenLargest(1).moduli()),
                new Call("s.sqrtSymmetric()", "square_root(s)", () -> s.sqrtSymmetric()));
    }

    private Call update(String name, String numpy, Runnable change) {
        return MatrixOperations.update(name, numpy, change, work);
    }
}

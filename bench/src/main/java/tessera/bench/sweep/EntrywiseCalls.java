package tessera.bench.sweep;

import java.util.List;
import org.ejml.simple.SimpleMatrix;
import tessera.bench.sweep.Trial.Call;
import tessera.dmat.DdMatrix;

/** Arithmetic, functions and logic, entry by entry. NumPy's logical functions get the same masks of doubles. */
record EntrywiseCalls(DdMatrix a, DdMatrix u, DdMatrix work) {
    List<Call> all() {
        DdMatrix row = u.getRow(0);
        DdMatrix col = u.getColumn(0);
        DdMatrix mask = a.greaterThan(0);
        SimpleMatrix ejml = a.toEjml();
        return List.of(
                new Call("a.plus(u)", "a + u", () -> a.plus(u)),
                new Call("a.plus(2)", "a + 2", () -> a.plus(2)),
                new Call("a.plus(2, u)", "a + 2 * u", () -> a.plus(2, u)),
                new Call("a.minus(u)", "a - u", () -> a.minus(u)),
                new Call("a.minus(row)", "a - row", () -> a.minus(row)),
                new Call("a.minus(col)", "a - col", () -> a.minus(col)),
                new Call("col.minus(row)", "col - row", () -> col.minus(row)),
                new Call("a.plus(ejml)", "a + a", () -> a.plus(ejml)),
                new Call("a.elementMult(u)", "a * u", () -> a.elementMult(u)),
                new Call("a.scale(2)", "a * 2", () -> a.scale(2)),
                new Call("a.elementDiv(u)", "a / u", () -> a.elementDiv(u)),
                new Call("a.divide(3)", "a / 3", () -> a.divide(3)),
                new Call("a.elementPower(2)", "a ** 2", () -> a.elementPower(2)),
                new Call("u.elementPower(0.5)", "u ** 0.5", () -> u.elementPower(0.5)),
                new Call("u.elementPower(a)", "u ** a", () -> u.elementPower(a)),
                new Call("a.mod(u)", "a % u", () -> a.mod(u)),
                new Call("a.floorDiv(u)", "a // u", () -> a.floorDiv(u)),
                new Call("a.pmin(u)", "minimum(a, u)", () -> a.pmin(u)),
                new Call("a.pmax(0)", "maximum(a, 0)", () -> a.pmax(0)),
                new Call("a.negative()", "-a", () -> a.negative()),
                new Call("a.abs()", "abs(a)", () -> a.abs()),
                new Call("a.sign()", "sign(a)", () -> a.sign()),
                new Call("u.sqrt()", "sqrt(u)", () -> u.sqrt()),
                new Call("a.elementExp()", "exp(a)", () -> a.elementExp()),
                new Call("a.expm1()", "expm1(a)", () -> a.expm1()),
                new Call("u.elementLog()", "log(u)", () -> u.elementLog()),
                new Call("u.log2()", "log2(u)", () -> u.log2()),
                new Call("u.log10()", "log10(u)", () -> u.log10()),
                new Call("u.log1p()", "log1p(u)", () -> u.log1p()),
                new Call("a.sin()", "sin(a)", () -> a.sin()),
                new Call("a.cos()", "cos(a)", () -> a.cos()),
                new Call("a.tan()", "tan(a)", () -> a.tan()),
                new Call("u.asin()", "arcsin(u)", () -> u.asin()),
                new Call("u.acos()", "arccos(u)", () -> u.acos()),
                new Call("a.atan()", "arctan(a)", () -> a.atan()),
                new Call("a.sinh()", "sinh(a)", () -> a.sinh()),
                new Call("a.cosh()", "cosh(a)", () -> a.cosh()),
                new Call("a.tanh()", "tanh(a)", () -> a.tanh()),
                new Call("a.floor()", "floor(a)", () -> a.floor()),
                new Call("a.ceiling()", "ceil(a)", () -> a.ceiling()),
                new Call("a.trunc()", "trunc(a)", () -> a.trunc()),
                new Call("a.round()", "rint(a)", () -> a.round()),
                new Call("a.round(2)", "round(a, 2)", () -> a.round(2)),
                new Call("a.map(x -> x * x + 1)", "a * a + 1", () -> a.map(x -> x * x + 1)),
                new Call("a.map(u, (x, y) -> x * y + x)", "a * u + a", () -> a.map(u, (x, y) -> x * y + x)),
                new Call(
                        "a.elementOp((i, j, x) -> x + i - j)",
                        "a + arange(m)[:, None] - arange(n)",
                        () -> a.elementOp((i, j, x) -> x + i - j)),
                new Call("a.sweepRows(col, (x, y) -> x * y)", "a * col", () -> a.sweepRows(col, (x, y) -> x * y)),
                new Call("a.sweepCols(row, (x, y) -> x * y)", "a * row", () -> a.sweepCols(row, (x, y) -> x * y)),
                update(
                        "work.plusInPlace(2, u)",
                        "blas.daxpy(u.ravel(), work.ravel(), a=2)",
                        () -> work.plusInPlace(2, u)),
                update("work.scaleInPlace(-1)", "multiply(work, -1, out=work)", () -> work.scaleInPlace(-1)),
                update("work.mapInPlace(Math::abs)", "abs(work, out=work)", () -> work.mapInPlace(Math::abs)),
                new Call("a.lessThan(u)", "a < u", () -> a.lessThan(u)),
                new Call("a.atLeast(0)", "a >= 0", () -> a.atLeast(0)),
                new Call("a.equalTo(u)", "a == u", () -> a.equalTo(u)),
                new Call("mask.and(u)", "logical_and(mask, u)", () -> mask.and(u)),
                new Call("mask.or(u)", "logical_or(mask, u)", () -> mask.or(u)),
                new Call("mask.xor(u)", "logical_xor(mask, u)", () -> mask.xor(u)),
                new Call("mask.not()", "logical_not(mask)", () -> mask.not()),
                new Call("a.isNaN()", "isnan(a)", () -> a.isNaN()),
                new Call("a.isFinite()", "isfinite(a)", () -> a.isFinite()),
                new Call("a.isInfinite()", "isinf(a)", () -> a.isInfinite()),
                new Call("mask.ifElse(a, u)", "where(flags, a, u)", () -> mask.ifElse(a, u)),
                new Call("mask.ifElse(a, 0)", "where(flags, a, 0)", () -> mask.ifElse(a, 0)));
    }

    private Call update(String name, String numpy, Runnable change) {
        return MatrixOperations.update(name, numpy, change, work);
    }
}

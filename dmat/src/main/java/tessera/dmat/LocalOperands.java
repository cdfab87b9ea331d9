package tessera.dmat;

import java.util.function.DoubleBinaryOperator;
import org.ejml.simple.SimpleMatrix;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/**
 * A {@link DdMatrix}'s operations with an EJML matrix as the other operand. Every rank passes the same matrix and takes
 * its own part of it, which costs no message.
 */
abstract class LocalOperands extends Factorizations {
    LocalOperands(Grid grid, View view) {
        super(grid, view);
    }

    public DdMatrix mult(SimpleMatrix b) {
        return mult(operand(b));
    }

    public DdMatrix crossprod(SimpleMatrix b) {
        return crossprod(operand(b));
    }

    public DdMatrix tcrossprod(SimpleMatrix b) {
        return tcrossprod(operand(b));
    }

    public DdMatrix kron(SimpleMatrix b) {
        return kron(operand(b));
    }

    public DdMatrix solve(SimpleMatrix b) {
        return solve(operand(b));
    }

    public DdMatrix forwardsolve(SimpleMatrix b) {
        return forwardsolve(operand(b));
    }

    public DdMatrix forwardsolve(SimpleMatrix b, Transpose op) {
        return forwardsolve(operand(b), op);
    }

    public DdMatrix backsolve(SimpleMatrix b) {
        return backsolve(operand(b));
    }

    public DdMatrix backsolve(SimpleMatrix b, Transpose op) {
        return backsolve(operand(b), op);
    }

    public DdMatrix plus(SimpleMatrix b) {
        return plus(operand(b));
    }

    public DdMatrix plus(double beta, SimpleMatrix b) {
        return plus(beta, operand(b));
    }

    public DdMatrix minus(SimpleMatrix b) {
        return minus(operand(b));
    }

    public DdMatrix elementMult(SimpleMatrix b) {
        return elementMult(operand(b));
    }

    public DdMatrix elementDiv(SimpleMatrix b) {
        return elementDiv(operand(b));
    }

    public DdMatrix elementPower(SimpleMatrix b) {
        return elementPower(operand(b));
    }

    public DdMatrix mod(SimpleMatrix b) {
        return mod(operand(b));
    }

    public DdMatrix floorDiv(SimpleMatrix b) {
        return floorDiv(operand(b));
    }

    public DdMatrix pmin(SimpleMatrix b) {
        return pmin(operand(b));
    }

    public DdMatrix pmax(SimpleMatrix b) {
        return pmax(operand(b));
    }

    public DdMatrix lessThan(SimpleMatrix b) {
        return lessThan(operand(b));
    }

    public DdMatrix atMost(SimpleMatrix b) {
        return atMost(operand(b));
    }

    public DdMatrix greaterThan(SimpleMatrix b) {
        return greaterThan(operand(b));
    }

    public DdMatrix atLeast(SimpleMatrix b) {
        return atLeast(operand(b));
    }

    public DdMatrix equalTo(SimpleMatrix b) {
        return equalTo(operand(b));
    }

    public DdMatrix notEqualTo(SimpleMatrix b) {
        return notEqualTo(operand(b));
    }

    public DdMatrix and(SimpleMatrix b) {
        return and(operand(b));
    }

    public DdMatrix or(SimpleMatrix b) {
        return or(operand(b));
    }

    public DdMatrix xor(SimpleMatrix b) {
        return xor(operand(b));
    }

    public DdMatrix cov(SimpleMatrix b) {
        return cov(operand(b));
    }

    public DdMatrix cor(SimpleMatrix b) {
        return cor(operand(b));
    }

    public DdMatrix map(SimpleMatrix b, DoubleBinaryOperator f) {
        return map(operand(b), f);
    }

    public DdMatrix sweepRows(SimpleMatrix b, DoubleBinaryOperator f) {
        return sweepRows(operand(b), f);
    }

    public DdMatrix sweepCols(SimpleMatrix b, DoubleBinaryOperator f) {
        return sweepCols(operand(b), f);
    }

    public void mapInPlace(SimpleMatrix b, DoubleBinaryOperator f) {
        mapInPlace(operand(b), f);
    }

    public DdMatrix ifElse(SimpleMatrix yes, SimpleMatrix no) {
        return ifElse(operand(yes), operand(no));
    }

    public double dot(SimpleMatrix b) {
        return dot(operand(b));
    }

    public boolean isIdentical(SimpleMatrix b, double tolerance) {
        return isIdentical(operand(b), tolerance);
    }

    public DdMatrix cbind(SimpleMatrix b) {
        return cbind(operand(b));
    }

    public DdMatrix rbind(SimpleMatrix b) {
        return rbind(operand(b));
    }

    public DdMatrix concatColumns(SimpleMatrix b) {
        return concatColumns(operand(b));
    }

    public DdMatrix concatRows(SimpleMatrix b) {
        return concatRows(operand(b));
    }

    public DdMatrix combine(long row, long col, SimpleMatrix b) {
        return combine(row, col, operand(b));
    }

    public DdMatrix select(SimpleMatrix mask) {
        return select(operand(mask));
    }

    public DdMatrix filterRows(SimpleMatrix mask) {
        return filterRows(operand(mask));
    }

    public DdMatrix filterCols(SimpleMatrix mask) {
        return filterCols(operand(mask));
    }

    public void setTo(SimpleMatrix values) {
        setTo(operand(values));
    }

    public void insertIntoThis(long row, long col, SimpleMatrix values) {
        insertIntoThis(row, col, operand(values));
    }

    public void setRow(long row, SimpleMatrix values) {
        setRow(row, operand(values));
    }

    public void setColumn(long col, SimpleMatrix values) {
        setColumn(col, operand(values));
    }

    public void setRows(long[] rows, SimpleMatrix values) {
        setRows(rows, operand(values));
    }

    public void setCols(long[] cols, SimpleMatrix values) {
        setCols(cols, operand(values));
    }

    public void set(long[] rows, long[] cols, SimpleMatrix values) {
        set(rows, cols, operand(values));
    }

    public void setDiagonal(SimpleMatrix values) {
        setDiagonal(operand(values));
    }

    public void setWhere(SimpleMatrix mask, double value) {
        setWhere(operand(mask), value);
    }
}

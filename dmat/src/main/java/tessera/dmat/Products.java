package tessera.dmat;

import tessera.comm.TesseraException;
import tessera.dmat.product.Crossproduct;
import tessera.dmat.product.Summa;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/**
 * A {@link DdMatrix}'s products. Each costs 2mnk operations, or half that if the result is symmetric, and moves panels
 * of the two smallest of its three matrices. No operand is copied or transposed whole.
 */
abstract class Products extends Structure {
    Products(Grid grid, View view) {
        super(grid, view);
    }

    /** A B. */
    public DdMatrix mult(DdMatrix b) {
        require(getNumCols() == b.getNumRows(), "mult", b, "as many columns in the first matrix as rows in the second");
        return b.named(product(view(), b.view()));
    }

    /** A D, which scales the columns. */
    public DdMatrix mult(DiagonalMatrix d) {
        d.requireOrder(getNumCols(), "mult", this);
        View result = view().copy();
        d.scaleRows(result.t());
        return wrap(result);
    }

    /** Aᵀ A, exactly symmetric. */
    public DdMatrix crossprod() {
        return named(Crossproduct.of(grid, view(), null));
    }

    /** Aᵀ B. */
    public DdMatrix crossprod(DdMatrix b) {
        require(getNumRows() == b.getNumRows(), "crossprod", b, "matrices with the same number of rows");
        return b.named(product(view().t(), b.view()));
    }

    /** Aᵀ W A, exactly symmetric, for weights of any sign. */
    public DdMatrix crossprod(DiagonalMatrix w) {
        w.requireOrder(getNumRows(), "crossprod", this);
        return named(Crossproduct.of(grid, view(), w.diag().view()));
    }

    /** A Aᵀ, exactly symmetric. */
    public DdMatrix tcrossprod() {
        return wrap(Crossproduct.of(grid, view().t(), null));
    }

    /** A Bᵀ. */
    public DdMatrix tcrossprod(DdMatrix b) {
        require(getNumCols() == b.getNumCols(), "tcrossprod", b, "matrices with the same number of columns");
        return wrap(product(view(), b.view().t()));
    }

    /**
     * Adds α op(A) op(B) to this matrix in place, where each op transposes or not. Neither operand may be this matrix.
     */
    public void addProduct(double alpha, DdMatrix a, Transpose opA, DdMatrix b, Transpose opB) {
        View left = opA.of(a.view());
        View right = opB.of(b.view());
        a.require(left.cols() == right.rows(), "addProduct", b, "factors whose inner sizes agree once transposed");
        requireSameRanks("addProduct", a);
        if (left.rows() != getNumRows() || right.cols() != getNumCols()) {
            throw new ShapeException("addProduct cannot add a " + left.rows() + " x " + right.cols() + " product to a "
                    + shape() + " matrix.");
        }
        if (equals(a) || equals(b)) {
            throw new TesseraException("addProduct cannot overwrite one of its own factors; pass a copy.");
        }
        multiplyInto(alpha, left, right, view());
    }

    private View product(View a, View b) {
        return multiplyInto(1, a, b, zeros(a.rows(), b.cols()));
    }

    private View multiplyInto(double alpha, View a, View b, View c) {
        return grid.world().measure("multiply", 2.0 * a.rows() * a.cols() * b.cols(), () -> {
            Summa.add(alpha, a, b, c);
            return c;
        });
    }
}

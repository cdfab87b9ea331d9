package tessera.glm.design;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tessera.glm.design.Encoding.Part;

/** Lays out a design's columns, term by term. */
final class DesignBuilder {
    /** From this many cells on, adding up by code is cheaper than the BLAS work on their dummy columns. */
    private static final int FEWEST_CODED = 8;

    /** A variable on this rank's rows: the codes of a factor, or else numeric columns. */
    record Variable(@Nullable RowCodes codes, List<RowValues> columns) {
        static Variable factor(RowCodes codes) {
            return new Variable(codes, List.of());
        }

        static Variable numeric(List<RowValues> columns) {
            return new Variable(null, columns);
        }
    }

    /** One product of a term's numeric columns, and how far it moves a design column within the term. */
    private record Product(List<RowValues> factors, int shift) {}

    private final List<Variable> variables;
    private final SortedMap<Integer, DenseColumn> dense = new TreeMap<>();
    private final List<CodedColumns> coded = new ArrayList<>();
    private int cols;

    private DesignBuilder(List<Variable> variables) {
        this.variables = variables;
    }

    static Design build(RowSet rows, Encoding encoding, List<Variable> variables) {
        var builder = new DesignBuilder(variables);
        boolean intercept = encoding.terms().intercept();
        if (intercept) {
            builder.dense.put(builder.cols++, DenseColumn.ONES);
        }
        encoding.layout().forEach(builder::addTerm);
        return Design.of(rows, intercept, builder.dense, List.copyOf(builder.coded), new double[builder.cols], null);
    }

    /** A column's place within a term is the shift of its cell of factor levels plus that of its numeric product. */
    private void addTerm(List<Part> parts) {
        Cells rowCells = null;
        List<Integer> cells = List.of(0);
        List<Product> products = List.of(new Product(List.of(), 0));
        int stride = 1;
        for (Part part : parts) {
            Variable variable = variables.get(part.variable());
            int width = part.suffixes().size();
            OptionalInt firstMarked = part.contrast().map(Contrast::firstMarked).orElse(OptionalInt.of(0));
            if (!part.factor()) {
                products = crossProducts(products, variable.columns(), stride);
            } else if (firstMarked.isPresent()) {
                rowCells = new Cells(
                        rowCells, Objects.requireNonNull(variable.codes()), firstMarked.getAsInt(), width, stride);
                cells = crossCells(cells, width, stride);
            } else {
                RowCodes codes = Objects.requireNonNull(variable.codes());
                List<double[]> contrasts = part.contrast().orElseThrow().columns(width + 1);
                products = crossProducts(
                        products, contrasts.stream().map(codes::lookUp).toList(), stride);
            }
            stride *= width;
        }
        for (Product product : products) {
            if (rowCells != null && cells.size() >= FEWEST_CODED) {
                var columnOfCell = new int[stride];
                Arrays.fill(columnOfCell, DesignBlock.NONE);
                cells.forEach(cell -> columnOfCell[cell] = cols + cell + product.shift());
                coded.add(new CodedColumns(rowCells, columnOfCell, product.factors()));
            } else {
                for (int cell : cells) {
                    dense.put(
                            cols + cell + product.shift(),
                            rowCells == null
                                    ? new DenseColumn(product.factors(), null, 0)
                                    : rowCells.column(product.factors(), cell));
                }
            }
        }
        cols += stride;
    }

    /** Each row's cell once one more factor is crossed with the outer ones. A row at any factor's baseline has none. */
    private record Cells(@Nullable Cells outer, RowCodes codes, int skipped, int width, int stride)
            implements RowCodes {
        @Override
        public void fill(int first, int count, int[] into, int at) {
            int[] cells = outer == null ? new int[count] : outer.toArray(first, count);
            codes.fill(first, count, into, at);
            for (int i = 0; i < count; i++) {
                int level = into[at + i] - skipped;
                // Levels come in no order, so a branch would often be mispredicted. All bits set is DesignBlock.NONE.
                int isOutside = (cells[i] | level | (width - 1 - level)) >> 31;
                into[at + i] = (cells[i] + level * stride) | isOutside;
            }
        }

        /** The cell of a single factor can be told from its own codes, which need no computing. */
        DenseColumn column(List<RowValues> factors, int cell) {
            return outer == null
                    ? new DenseColumn(factors, codes, cell / stride + skipped)
                    : new DenseColumn(factors, this, cell);
        }
    }

    private static List<Integer> crossCells(List<Integer> cells, int width, int stride) {
        var crossed = new ArrayList<Integer>();
        for (int level = 0; level < width; level++) {
            for (int cell : cells) {
                crossed.add(cell + level * stride);
            }
        }
        return crossed;
    }

    private static List<Product> crossProducts(List<Product> products, List<RowValues> columns, int stride) {
        var crossed = new ArrayList<Product>();
        for (int k = 0; k < columns.size(); k++) {
            for (Product product : products) {
                var factors = new ArrayList<>(product.factors());
                factors.add(columns.get(k));
                crossed.add(new Product(factors, product.shift() + k * stride));
            }
        }
        return crossed;
    }
}

package tessera.glm.design;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tessera.dmat.local.Tile;
import tessera.glm.design.Encoding.Part;

/** Lays out a design's columns, term by term. */
final class DesignBuilder {
    /** From this many cells on, adding up by code is cheaper than the BLAS work on their dummy columns. */
    private static final int FEWEST_CODED = 8;

    /** A variable on this rank's rows: the codes of a factor, or else numeric columns. */
    @SuppressWarnings("ArrayRecordComponent") // Shared on purpose, and never compared.
    record Variable(int[] codes, List<Tile> columns) {
        static Variable factor(int[] codes) {
            return new Variable(codes, List.of());
        }

        static Variable numeric(List<Tile> columns) {
            return new Variable(new int[0], columns);
        }
    }

    /** One product of a term's numeric columns, and how far it moves a design column within the term. */
    private record Product(List<Tile> factors, int shift) {}

    private final RowSet rows;
    private final List<Variable> variables;
    private final SortedMap<Integer, DenseColumn> dense = new TreeMap<>();
    private final List<CodedColumns> coded = new ArrayList<>();
    private int cols;

    private DesignBuilder(RowSet rows, List<Variable> variables) {
        this.rows = rows;
        this.variables = variables;
    }

    static Design build(RowSet rows, Encoding encoding, List<Variable> variables) {
        var builder = new DesignBuilder(rows, variables);
        boolean intercept = encoding.terms().intercept();
        if (intercept) {
            builder.dense.put(builder.cols++, DenseColumn.ONES);
        }
        encoding.layout().forEach(builder::addTerm);
        return new Design(
                rows,
                intercept,
                List.copyOf(builder.dense.values()),
                builder.dense.keySet().stream().mapToInt(Integer::intValue).toArray(),
                List.copyOf(builder.coded),
                new double[builder.cols]);
    }

    /** A column's place within a term is the shift of its cell of factor levels plus that of its numeric product. */
    private void addTerm(List<Part> parts) {
        int[] rowCells = null;
        List<Integer> cells = List.of(0);
        List<Product> products = List.of(new Product(List.of(), 0));
        int stride = 1;
        for (Part part : parts) {
            Variable variable = variables.get(part.variable());
            int width = part.suffixes().size();
            if (part.factor()) {
                rowCells = crossRows(rowCells, variable.codes(), part.skipped(), stride);
                cells = crossCells(cells, width, stride);
            } else {
                products = crossProducts(products, variable.columns(), stride);
            }
            stride *= width;
        }
        for (Product product : products) {
            if (rowCells != null && cells.size() >= FEWEST_CODED) {
                coded.add(code(rowCells, product));
            } else {
                for (int cell : cells) {
                    dense.put(cols + cell + product.shift(), DenseColumn.product(product.factors(), rowCells, cell));
                }
            }
        }
        cols += stride;
    }

    private static int[] crossRows(int @Nullable [] rowCells, int[] codes, int skipped, int stride) {
        var crossed = new int[codes.length];
        for (int row = 0; row < codes.length; row++) {
            int cell = rowCells == null ? 0 : rowCells[row];
            boolean baseline = cell == CodedColumns.NONE || codes[row] < skipped;
            crossed[row] = baseline ? CodedColumns.NONE : cell + (codes[row] - skipped) * stride;
        }
        return crossed;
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

    private static List<Product> crossProducts(List<Product> products, List<Tile> columns, int stride) {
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

    private CodedColumns code(int[] rowCells, Product product) {
        var columns = new int[rowCells.length];
        for (int row = 0; row < columns.length; row++) {
            boolean none =
                    rowCells[row] == CodedColumns.NONE || rows.incomplete().get(row);
            columns[row] = none ? CodedColumns.NONE : cols + rowCells[row] + product.shift();
        }
        if (product.factors().isEmpty()) {
            return new CodedColumns(columns, null);
        }
        return new CodedColumns(
                columns, DenseColumn.product(product.factors(), null, 0).toArray(columns.length));
    }
}

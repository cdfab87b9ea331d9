package tessera.dmat.local;

/** The loops of {@link Tile} over floats. They run down the columns. */
final class FloatLoops {
    private FloatLoops() {}

    /** One of the tiles holds doubles and the other floats. */
    static void convert(Tile from, Tile to) {
        for (int j = 0; j < to.cols(); j++) {
            if (to.holdsFloats()) {
                for (int i = 0; i < to.rows(); i++) {
                    to.floats()[to.index(i, j)] = (float) from.get(i, j);
                }
            } else {
                for (int i = 0; i < to.rows(); i++) {
                    to.set(i, j, from.floats()[from.index(i, j)]);
                }
            }
        }
    }

    static Tile add(Tile terms, Tile sums) {
        for (int j = 0; j < sums.cols(); j++) {
            for (int i = 0; i < sums.rows(); i++) {
                sums.floats()[sums.index(i, j)] += terms.floats()[terms.index(i, j)];
            }
        }
        return sums;
    }

    static Tile divide(Tile tile, float divisor) {
        for (int j = 0; j < tile.cols(); j++) {
            for (int i = 0; i < tile.rows(); i++) {
                tile.floats()[tile.index(i, j)] /= divisor;
            }
        }
        return tile;
    }
}

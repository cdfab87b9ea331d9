package tessera.glm.design;

/** Something that is computed for each row of a design while its block is in cache, such as its working weight. */
@FunctionalInterface
public interface BlockFunction {
    /** The values of the block's rows, at the start of an array that is valid until the next call. */
    double[] of(DesignBlock block);

    static BlockFunction of(RowValues values) {
        return block -> values.toArray(block.first(), block.rows());
    }
}

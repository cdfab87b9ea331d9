package tessera.comm;

import tessera.comm.message.ElementType;
import tessera.comm.message.Operator;

/** An element-by-element reduction. For any other, see {@link Communicator#combine}. */
public enum Op {
    SUM,
    PRODUCT,
    /** NaN if any rank has NaN, as with {@link Math#min}. */
    MIN,
    /** NaN if any rank has NaN, as with {@link Math#max}. */
    MAX,
    /** Bitwise; not for doubles. */
    AND,
    /** Bitwise; not for doubles. */
    OR;

    /** The arithmetic, if it is defined on the elements of {@code data}. */
    Operator on(Slice data) {
        if (data.window.type == ElementType.DOUBLE && (this == AND || this == OR)) {
            throw new TesseraException(this + " is bitwise: it reduces longs, ints and bytes, but not doubles.");
        }
        return switch (this) {
            case SUM -> Operator.SUM;
            case PRODUCT -> Operator.PRODUCT;
            case MIN -> Operator.MIN;
            case MAX -> Operator.MAX;
            case AND -> Operator.AND;
            case OR -> Operator.OR;
        };
    }
}

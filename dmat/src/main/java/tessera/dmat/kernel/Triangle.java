package tessera.dmat.kernel;

/** The part of a square array that holds a triangular matrix. A unit triangle's diagonal is taken as ones, unread. */
public enum Triangle {
    LOWER,
    UPPER,
    UNIT_LOWER,
    UNIT_UPPER;

    public boolean isLower() {
        return this == LOWER || this == UNIT_LOWER;
    }

    public boolean isUnit() {
        return this == UNIT_LOWER || this == UNIT_UPPER;
    }

    /** Where the same entries stand in the transpose. */
    public Triangle t() {
        return switch (this) {
            case LOWER -> UPPER;
            case UPPER -> LOWER;
            case UNIT_LOWER -> UNIT_UPPER;
            case UNIT_UPPER -> UNIT_LOWER;
        };
    }
}

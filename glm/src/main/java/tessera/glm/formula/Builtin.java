package tessera.glm.formula;

import java.util.List;
import java.util.Locale;

/** The functions that a formula may call, with R's parameter names. */
public enum Builtin {
    I(1, "x"),
    FACTOR(1, "x levels"),
    AS_FACTOR(1, "x"),
    RELEVEL(2, "x ref"),
    TOLOWER(1, "x"),
    TOUPPER(1, "x"),
    POLY(1, "x degree raw"),
    SCALE(1, "x center scale"),
    OFFSET(1, "object"),
    CBIND(2, "successes failures"),
    LOG(1, "x base"),
    LOG2(1, "x"),
    LOG10(1, "x"),
    LOG1P(1, "x"),
    EXP(1, "x"),
    SQRT(1, "x"),
    ABS(1, "x"),
    SIN(1, "x"),
    COS(1, "x"),
    FLOOR(1, "x"),
    CEILING(1, "x"),
    PMIN(2, "x y"),
    PMAX(2, "x y"),
    IFELSE(3, "test yes no"),
    IS_NA(1, "x"),
    AS_NUMERIC(1, "x"),
    /** A list of any number of constants, for {@code levels} and {@code %in%}. */
    C(1, "value");

    private final int required;
    private final String parameters;

    Builtin(int required, String parameters) {
        this.required = required;
        this.parameters = parameters;
    }

    List<String> parameters() {
        return List.of(parameters.split(" "));
    }

    /** How many of the first parameters must be given. */
    int required() {
        return required;
    }

    @Override
    public String toString() {
        return this == I ? "I" : name().toLowerCase(Locale.ROOT).replace('_', '.');
    }
}

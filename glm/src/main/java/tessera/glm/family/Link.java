package tessera.glm.family;

import java.util.Arrays;
import java.util.stream.Collectors;
import tessera.comm.TesseraException;

/** R's link functions. {@code toString} gives R's name. */
public enum Link {
    IDENTITY("identity"),
    LOG("log"),
    LOGIT("logit"),
    PROBIT("probit"),
    CAUCHIT("cauchit"),
    CLOGLOG("cloglog"),
    SQRT("sqrt"),
    INVERSE("inverse"),
    INVERSE_SQUARE("1/mu^2");

    private final String spelling;

    Link(String spelling) {
        this.spelling = spelling;
    }

    /** The link with R's name, in any letter case. */
    public static Link named(String name) {
        return Arrays.stream(values())
                .filter(link -> link.spelling.equalsIgnoreCase(name.replace(" ", "")))
                .findFirst()
                .orElseThrow(() -> new TesseraException("There is no link '" + name + "'. The links are: "
                        + Arrays.stream(values()).map(Link::toString).collect(Collectors.joining(", ")) + "."));
    }

    @Override
    public String toString() {
        return spelling;
    }
}

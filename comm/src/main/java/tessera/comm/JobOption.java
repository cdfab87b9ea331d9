package tessera.comm;

import java.util.Locale;

/** The settings of a job that a {@link Remedy} may name. A program is started by {@code java} or by {@code tessera run}. */
public enum JobOption implements Remedy.Option {
    MEMORY("-Xmx"),
    CHECK("-Dtessera.check=true");

    private final String argument;

    JobOption(String argument) {
        this.argument = argument;
    }

    @Override
    public String inJava(String value) {
        return "java " + argument + value + " (tessera run --" + name().toLowerCase(Locale.ROOT) + ")";
    }
}

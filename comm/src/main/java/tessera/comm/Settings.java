package tessera.comm;

import java.util.OptionalInt;

/** The system properties that this package reads. {@link Spmd} describes them. */
final class Settings {
    private Settings() {}

    static int ranks() {
        return positive("tessera.ranks").orElse(Runtime.getRuntime().availableProcessors());
    }

    static OptionalInt threads() {
        return positive("tessera.threads");
    }

    static boolean brief() {
        return Boolean.getBoolean("tessera.brief");
    }

    private static OptionalInt positive(String name) {
        String text = System.getProperty(name);
        if (text == null) {
            return OptionalInt.empty();
        }
        if (!text.matches("0*[1-9][0-9]{0,8}")) {
            throw new TesseraException(name + " must be a whole number of at least 1, but is '" + text + "'.");
        }
        return OptionalInt.of(Integer.parseInt(text));
    }
}

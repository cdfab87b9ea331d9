package tessera.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;
import tessera.comm.Spmd;
import tessera.comm.job.Settings;
import tessera.launch.frame.Frame;

/** Runs {@code tessera} for a test. Arguments may be paths, numbers or anything else that prints as meant. */
public final class Cli {
    /** The checkout. */
    public static final Path ROOT = Path.of(System.getProperty("tessera.root"));

    /** The checkout's launcher. */
    public static final Path TESSERA = ROOT.resolve("tessera");

    private Cli() {}

    /** Runs a command on embedded ranks in this JVM, which is quick. Without -n there are two. */
    public static Outcome run(Object... arguments) {
        return runWith(new Main(), arguments);
    }

    /** Runs {@code ./tessera} as a process in the checkout. For tests named *IT, which run after packaging. */
    public static Outcome process(Object... arguments) {
        return Command.of(TESSERA).with(arguments).run();
    }

    /** As {@link #run}, with another main command. */
    public static synchronized Outcome runWith(Object main, Object... arguments) {
        PrintStream realOut = System.out;
        PrintStream realErr = System.err;
        var realProperties = (Properties) System.getProperties().clone();
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        try {
            System.setOut(new PrintStream(out, true, UTF_8));
            System.setErr(new PrintStream(err, true, UTF_8));
            var frame = new Frame(
                    main,
                    (_, body) -> Collections.max(Spmd.local(
                            Objects.requireNonNullElse(Settings.current().ranks(), 2), body)));
            int status = frame.execute(Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
            return new Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
        } finally {
            System.setOut(realOut);
            System.setErr(realErr);
            System.setProperties(realProperties);
        }
    }
}

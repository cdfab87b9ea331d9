package tessera.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** Another process: a peer, or Tessera as its users start it. */
public record Program(List<String> command, Map<String, String> environment) {
    /** The checkout. */
    public static final Path ROOT = Path.of(System.getProperty("tessera.root", "."));

    public static Program of(Object... words) {
        return new Program(List.of(), Map.of()).with(words);
    }

    /** The Python that {@code BENCH_PYTHON} names, or else Debian's, which is the one that its packages serve. */
    public static Program python(Object... arguments) {
        return of(System.getenv().getOrDefault("BENCH_PYTHON", "/usr/bin/python3"))
                .with(arguments);
    }

    /** {@code ./tessera} with these arguments. */
    public static Program tessera(Object... arguments) {
        return of(ROOT.resolve("tessera")).with(arguments);
    }

    /** The bundled OpenBLAS, so that a peer can have the same kernels. */
    public static Path openBlas() {
        String platform = System.getProperty("os.arch").equals("aarch64") ? "linux-arm64" : "linux-x86_64";
        return ROOT.resolve("launch/target/tessera/lib/native/org/bytedeco/openblas/" + platform + "/libopenblas.so.0");
    }

    /** A class of the benchmarks in a JVM like this one. */
    public static Program java(Class<?> main, Object... arguments) {
        return of(Path.of(System.getProperty("java.home"), "bin", "java"))
                .with(ManagementFactory.getRuntimeMXBean().getInputArguments().toArray())
                .with("-cp", System.getProperty("java.class.path"), main.getName())
                .with(arguments);
    }

    /** {@code tessera run} of a class of the benchmarks, which so gets the JVM options that a user's program does. */
    public static Program run(Class<?> main, Object... arguments) {
        var manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        attributes.put(Attributes.Name.MAIN_CLASS, main.getName());
        attributes.put(
                Attributes.Name.CLASS_PATH,
                main.getProtectionDomain().getCodeSource().getLocation().toString());
        Path jar = ROOT.resolve("bench/target/" + main.getSimpleName() + ".jar");
        try {
            new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return tessera("run", jar).with(arguments);
    }

    /** A peer's script or source file. */
    public static Path peer(String name) {
        return ROOT.resolve("bench/src/main/peers").resolve(name);
    }

    /** This program with further arguments. */
    public Program with(Object... words) {
        var longer = new ArrayList<>(command);
        Arrays.stream(words).map(String::valueOf).forEach(longer::add);
        return new Program(longer, environment);
    }

    public Program withEnvironment(String name, Object value) {
        var larger = new HashMap<>(environment);
        larger.put(name, value.toString());
        return new Program(command, larger);
    }

    /** This program as each of the ranks of an Open MPI job on this host. */
    public Program underOpenMpi(int ranks) {
        Program mpirun = of("mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "-np", ranks)
                .with("--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo");
        return new Program(mpirun.with(command.toArray()).command(), environment);
    }

    /** Whether Open MPI is installed. If not, prints that it is left out. */
    public static boolean findsOpenMpi() {
        return of("mpirun.openmpi", "--version").finds("Open MPI (openmpi-bin)");
    }

    /** Whether this program, a probe, starts and succeeds. If not, prints that the peer is left out. */
    public boolean finds(String peer) {
        try {
            if (builder()
                            .redirectErrorStream(true)
                            .redirectOutput(Redirect.DISCARD)
                            .start()
                            .onExit()
                            .join()
                            .exitValue()
                    == 0) {
                return true;
            }
        } catch (IOException _) {
            // There is no such program.
        }
        System.out.printf("%nLeft out, because it is not installed: %s.%n", peer);
        return false;
    }

    /** Runs to a successful end, and returns the standard output. */
    public String output() {
        try {
            Process process = builder().redirectError(Redirect.INHERIT).start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(command + " ended with status " + process.exitValue() + ": " + output);
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs to a successful end, and returns the numbers on the last line of output. */
    public double[] numbers() {
        String last = output().strip().lines().toList().getLast();
        return Arrays.stream(last.strip().split("\\s+"))
                .mapToDouble(Double::parseDouble)
                .toArray();
    }

    private ProcessBuilder builder() {
        var builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        return builder;
    }
}

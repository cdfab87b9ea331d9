package tessera.launch.shell;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import tessera.launch.Cli;
import tessera.launch.Command;
import tessera.launch.Outcome;

class ShellIT {
    /** Mistakes that every transport survives, between building a matrix and using it. */
    private static final String SCRIPT = """
            var a = DdMatrix.of(grid, 300, 300, (i, j) -> i == j ? 2 : 0)
            int a = "text"
            int k = 2
            var b = DdMatrix.of(grid, 300, 1, (i, j) -> k)
            int k = 5
            String a = "" + b.mult(b)
            a = a.map(x -> { if (world.rank() == 1) throw new IllegalStateException("only here"); return 5; })
            double total(DdMatrix x) {
                return x.normF() * x.normF();
            }
            long solved = Math.round(total(a.solve(b)))
            world.rank()
            """;

    private static void assertSurvived(Outcome outcome) {
        assertEquals(1, outcome.status(), outcome::toString);
        outcome.saidOnce("incompatible types", "Rank 1 failed: java.lang.IllegalStateException: only here");
        List<String> lines = outcome.out().lines().toList();
        assertEquals(1, lines.stream().filter("a ==>"::equals).count(), outcome::toString);
        assertTrue(lines.contains("solved ==> 300"), outcome::toString);
        assertTrue(outcome.out().contains("==> 0 (on rank 0; the ranks differ)"), outcome::toString);
    }

    @Test
    void embeddedRanksSurviveAnyMistakeAndGoOnToFitAModel() {
        Outcome outcome = Command.of(Cli.TESSERA, "shell", "-n", 3, "--block", 16)
                .input(SCRIPT + """
                        if (world.rank() == 2) throw new Error("while the others wait"); else a.mult(a);
                        if (world.rank() == 0) world.barrier();
                        double trace = a.trace()
                        var penguins = Tables.read(world, Path.of("examples/data/penguins.csv"))
                        Glm.of("sex ~ body_mass_g", Family.binomial()).fit(penguins)
                        /exit
                        world.println("too late")
                        """)
                .run();
        assertSurvived(outcome);
        outcome.saidOnce("while the others wait", "barrier");
        assertTrue(outcome.out().contains("trace ==> 600.0"), outcome::toString);
        assertTrue(outcome.out().contains("(Intercept)") && !outcome.out().contains("too late"), outcome::toString);
    }

    @Test
    void aScriptThatExitsIsNoSuccessAndCleansUp() {
        Outcome outcome = Command.of(Cli.TESSERA, "shell", "-n", 1, "--profile")
                .input("""
                        int zero =
                            0
                        1 / zero
                        { world.onFailure(() -> System.err.println("cleaned up")); System.exit(0); }
                        """)
                .run();
        assertEquals(1, outcome.status(), outcome::toString);
        outcome.saidOnce("no effect", "Line 3: java.lang.ArithmeticException", "cleaned up", "called System.exit");
    }

    @Test
    void viaMpiPromptsOnATerminal() {
        List.of("mpirun", "script").forEach(Command::require);
        String screen = Command.of("script", "-qec", "./tessera shell -n 1 --via mpi", "/dev/null")
                .input("/exit\n")
                .run()
                .succeeded();
        assertTrue(screen.contains(Shell.PROMPT), screen);
    }

    @Test
    void worksUnderMpirun() {
        Command.require("mpirun");
        assertSurvived(Command.of(Cli.TESSERA, "shell", "-n", 2, "--block", 16, "--via", "mpi")
                .input(SCRIPT)
                .run());
    }
}

package tessera.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The archive as a stranger meets it: read-only, under a path with spaces, through a link, with an empty home. */
@DisabledIfSystemProperty(named = "quick", matches = ".*", disabledReason = "A quick build makes no archive")
class ArchiveIT {
    @TempDir
    static Path folder;

    private static Path installed;

    @BeforeAll
    static void unpack() throws IOException {
        installed = Files.createDirectories(folder.resolve("my tools"));
        Files.createDirectories(folder.resolve("home"));
        Command.of("sh", "-c", "tar -xzf launch/target/tessera-*.tar.gz --strip-components 1 -C \"$0\"", installed)
                .run()
                .succeeded();
        Command.of("chmod", "-R", "a-w", installed).run().succeeded();
        Files.createSymbolicLink(folder.resolve("link"), Path.of("my tools/bin/tessera"));
    }

    @AfterAll
    static void unlock() {
        Command.of("chmod", "-R", "u+w", installed).run().succeeded();
    }

    private static Command tessera() {
        return Command.of(folder.resolve("link")).in(folder.resolve("home")).env("HOME", folder.resolve("home"));
    }

    @Test
    void fitsTheExampleFromItsCacheAndLeavesNothingBehind() throws IOException {
        // With this mode the JVM refuses to start without the cache.
        Outcome outcome = tessera()
                .with(ReadmeExample.words())
                .env("TESSERA_JAVA_OPTS", "-XX:AOTMode=on -Duser.home=" + folder.resolve("home"))
                .run();
        ReadmeExample.assertFitted(outcome.succeeded());
        assertEquals("", outcome.err());
        try (var left = Files.list(folder.resolve("home"))) {
            assertEquals(List.of(), left.toList());
        }
    }

    @Test
    void startsAnMpjJobOnTheBundledBlas() {
        Command.require("mpjrun");
        String report = tessera().with("doctor", "-n", 1, "--via", "mpj").run().succeeded();
        assertTrue(report.contains("MPJ Express (multicore)") && report.contains(", bundled"), report);
    }

    @Test
    void holdsManPagesCompletionAndLicences() throws IOException {
        assertTrue(Files.readString(installed.resolve("share/man/man1/tessera-glm.1"))
                .contains("\\-\\-formula"));
        assertTrue(
                Files.readString(installed.resolve("licenses/THIRD-PARTY.txt")).contains("picocli"));
        String complete =
                "source \"$0\"; COMP_WORDS=(tessera glm --fami); COMP_CWORD=2; COMP_LINE='tessera glm --fami';"
                        + " _complete_tessera; echo \"${COMPREPLY[*]}\"";
        assertEquals(
                "--family\n",
                Command.of("bash", "-c", complete, installed.resolve("share/bash-completion/completions/tessera"))
                        .run()
                        .succeeded());
    }
}

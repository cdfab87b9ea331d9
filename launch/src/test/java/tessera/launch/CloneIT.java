package tessera.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The last commit as a stranger meets it. Only Maven's downloads, which it finds without HOME, are there already. */
@EnabledOnOs(OS.LINUX)
class CloneIT {
    @Test
    void aCloneBuildsItselfAndFitsTheExample(@TempDir Path folder) throws IOException {
        Command.require("git");
        assumeTrue(Files.exists(Cli.ROOT.resolve(".git")), "These sources are no git checkout");
        Path clone = folder.resolve("my clone");
        Path home = Files.createDirectory(folder.resolve("home"));
        Command.of("git", "clone", "--quiet", "--depth", 1, Cli.ROOT.toUri(), clone)
                .run()
                .succeeded();

        Outcome first = Command.of(clone.resolve("tessera"), "--version")
                .in(home)
                .env("HOME", home)
                .run();
        first.succeeded();
        first.saidOnce("building");
        ReadmeExample.assertFitsByItself(Command.of(clone.resolve("tessera")), clone, folder);
        assertEquals(
                "", Command.of("git", "status", "--porcelain").in(clone).run().succeeded());
    }
}

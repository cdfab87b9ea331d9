package tessera.launch.command;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tessera.launch.Cli;
import tessera.launch.Command;

/** What only a process can show: pipes, and a write that the operating system refuses. */
class FileCommandsIT {
    @TempDir
    Path folder;

    @Test
    void convertWorksInAPipe() {
        assertEquals(
                "a,b\n1.5,x\n2,y\n",
                Command.of(Cli.TESSERA, "convert", "-", "/dev/stdout", "-n", 3)
                        .input("a;b\r\n1,5;x\r\n2;y")
                        .run()
                        .succeeded());
    }

    @Test
    void aWriteThatRunsOutOfRoomLeavesTheOldFileAndNothingElse() throws IOException {
        Path in = Files.writeString(folder.resolve("in.csv"), "a,b\n" + "1.5,text\n".repeat(20_000));
        Path out = Files.writeString(folder.resolve("out.csv"), "old");
        Command.of("bash", "-c", "ulimit -f 128 && exec \"$@\"", "bash", Cli.TESSERA, "convert", in, out, "-n", 3)
                .run()
                .failed(1, "Cannot write " + out);
        assertEquals("old", Files.readString(out));
        try (Stream<Path> files = Files.list(folder)) {
            assertEquals(List.of(in, out), files.sorted().toList());
        }
    }
}

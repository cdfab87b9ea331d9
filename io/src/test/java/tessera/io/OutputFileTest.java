package tessera.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tessera.comm.Communicator;
import tessera.comm.Spmd;
import tessera.comm.TesseraException;

class OutputFileTest {
    @TempDir
    Path folder;

    private static void onThreeRanks(Consumer<Communicator> step) {
        Spmd.local(3, world -> {
            step.accept(world);
            return true;
        });
    }

    private static void assertRefusedOnAllRanks(String phrase, Consumer<Communicator> step) {
        onThreeRanks(world -> {
            String message = assertThrows(TesseraException.class, () -> step.accept(world))
                    .getMessage();
            assertTrue(message.contains(phrase), message);
        });
    }

    private List<Path> contents() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }

    @Test
    void partsFollowInRankOrderAndAppearOnlyAtTheEnd() throws IOException {
        Path target = folder.resolve("out");
        onThreeRanks(world -> OutputFile.write(world, target, output -> {
            byte[] mine = "abc".substring(world.rank()).getBytes(UTF_8);
            assertEquals(new long[] {0, 3, 5}[world.rank()], output.append(out -> out.write(mine)));
            output.append(out -> out.write('0' + world.rank()));
            output.file().writeAtPositions(channel -> channel.write(ByteBuffer.wrap(mine, 0, 1), 11 - world.rank()));
            assertTrue(Files.notExists(target));
        }));
        assertEquals("abcbcc012cba", Files.readString(target));
        assertEquals(List.of(target), contents());
    }

    @Test
    void aFailureOnAnyRankLeavesTheOldFileAndNothingElse() throws IOException {
        Path target = Files.writeString(folder.resolve("out"), "old");
        for (int failing : new int[] {0, 2}) {
            assertRefusedOnAllRanks(
                    "No space left",
                    world -> OutputFile.write(
                            world,
                            target,
                            output -> output.append(out -> {
                                out.write(new byte[1 << 20]);
                                if (world.rank() == failing) {
                                    throw new IOException("No space left on device");
                                }
                            })));
        }
        assertThrows(
                IllegalStateException.class,
                () -> onThreeRanks(world -> OutputFile.write(world, target, output -> {
                    output.append(out -> out.write(1));
                    if (world.rank() == 1) {
                        throw new IllegalStateException("a crash");
                    }
                })));
        assertEquals("old", Files.readString(target));
        assertEquals(List.of(target), contents());
    }

    @Test
    void aReplacedFileKeepsItsPermissionsAndLinks() throws IOException {
        Path target = Files.writeString(folder.resolve("private"), "old");
        Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("rw-------"));
        Path link = Files.createSymbolicLink(folder.resolve("link"), target.getFileName());
        onThreeRanks(world -> OutputFile.writeOnRoot(world, link, out -> out.write('n')));
        assertEquals("n", Files.readString(target));
        assertTrue(Files.isSymbolicLink(link));
        assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(target)));
    }

    @Test
    void aReplacedFileKeepsItsGroup() throws IOException {
        Path target = Files.writeString(folder.resolve("shared"), "old");
        int group = (Integer) Files.getAttribute(target, "unix:gid");
        var user = new UnixSystem();
        // A user with only one group can show no more than that it stays.
        int other = user.getUid() == 0
                ? group + 1
                : (int) LongStream.of(user.getGroups())
                        .filter(id -> id != group)
                        .findFirst()
                        .orElse(group);
        Files.setAttribute(target, "unix:gid", other);
        Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("rw-r-----"));
        onThreeRanks(world -> OutputFile.writeOnRoot(world, target, out -> out.write('n')));
        assertEquals(other, Files.getAttribute(target, "unix:gid"));
        assertEquals("rw-r-----", PosixFilePermissions.toString(Files.getPosixFilePermissions(target)));
    }

    @Test
    void badTargetsAreRefusedEarly() throws IOException {
        assertRefusedOnAllRanks("there is no folder", world -> OutputFile.check(world, folder.resolve("none/out")));
        assertRefusedOnAllRanks("is a folder", world -> OutputFile.check(world, folder));
        assertRefusedOnAllRanks(
                "'xlsx' is no format",
                world -> Tables.checkWritable(world, folder.resolve("out.xlsx"), WriteOptions.DEFAULTS));
        onThreeRanks(world -> OutputFile.check(world, folder.resolve("fine")));
        assertEquals(List.of(), contents());
    }

    @Test
    void aDeviceIsWrittenToAndNotReplaced() {
        Path full = Path.of("/dev/full");
        assumeTrue(Files.exists(full), "Only Linux has /dev/full.");
        assertRefusedOnAllRanks(
                "Cannot write /dev/full",
                world -> OutputFile.write(
                        world, full, output -> output.append(out -> out.write(new byte[world.rank() << 20]))));
        assertTrue(!Files.isRegularFile(full));
    }
}

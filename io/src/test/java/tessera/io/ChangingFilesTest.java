package tessera.io;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.comm.Communicator;
import tessera.comm.Spmd;
import tessera.comm.TesseraException;
import tessera.grid.Grid;
import tessera.io.binary.Formats;
import tessera.io.file.FileVersion;
import tessera.table.Table;

/** Files that another program changes during a read. The change is made when the reader asks which columns to read. */
class ChangingFilesTest {
    private static final String CHANGED = " changed while it was being read";

    @TempDir
    Path folder;

    private interface Change {
        void make(Path input, Path other) throws IOException;
    }

    private static final Change RENAME = (input, other) -> Files.move(other, input, ATOMIC_MOVE);

    private static final Change REWRITE_KEEPING_THE_TIME = (input, other) -> {
        FileTime time = Files.getLastModifiedTime(input);
        Files.write(input, Files.readAllBytes(other));
        Files.setLastModifiedTime(input, time);
    };

    @ParameterizedTest
    @ValueSource(strings = {"csv", "csv.gz", "parquet", "arrow", "npy", "mtx", "mtx.gz", "h5"})
    void aFileThatChangesIsRefusedOnAllRanks(String extension) throws IOException {
        Path input = folder.resolve("input." + extension);
        Path other = folder.resolve("other." + extension);
        byte[] first = Files.readAllBytes(write(input, 20, 1));
        for (int rows : new int[] {5, 20, 40}) {
            byte[] second = Files.readAllBytes(write(other, rows, 2));
            for (Change change : List.of(RENAME, REWRITE_KEEPING_THE_TIME, (file, _) -> Files.delete(file))) {
                for (int ranks : new int[] {1, 2, 5}) {
                    Files.write(input, first);
                    Files.write(other, second);
                    assertChanged(ranks, input, world -> {
                        ReadOptions options = changing(world, change, input, other);
                        if (ranks == 2) {
                            Matrices.read(Grid.of(world), input, options);
                        } else {
                            Tables.read(world, input, options);
                        }
                    });
                }
            }
        }
    }

    /** These formats are read into a matrix without asking for columns, so the test stands in for {@link Matrices}. */
    @ParameterizedTest
    @ValueSource(strings = {"npy", "mtx", "h5"})
    void aMatrixFileThatIsReplacedAfterItWasFoundIsRefused(String extension) {
        for (int ranks : Formats.RANKS) {
            Path input = write(folder.resolve("input." + extension), 20, 1);
            Path other = write(folder.resolve("other." + extension), 20, 2);
            assertChanged(
                    ranks,
                    input,
                    world -> InputFiles.read(world, input, inputs -> {
                        world.onRoot(() -> make(RENAME, input, other));
                        var format = (MatrixFormat) Tables.formatToRead(inputs.files(), ReadOptions.DEFAULTS);
                        return format.readMatrix(Grid.of(world), inputs.files().getFirst());
                    }));
        }
    }

    @Test
    void inAFolderAnyFileCountsButANewOneDoesNot() throws IOException {
        Path parts = Files.createDirectory(folder.resolve("parts"));
        for (int part = 0; part < 30; part++) {
            Files.writeString(parts.resolve(part + ".csv"), "x\n1\n");
        }
        Path other = Files.writeString(folder.resolve("other.csv"), "x\n2\n");
        Path added = parts.resolve("30.csv");
        assertEquals(
                List.of(30L, 30L, 30L),
                Spmd.local(
                        3,
                        world -> Tables.read(world, parts, changing(world, RENAME, added, other))
                                .rowCount()));
        Path part = parts.resolve("17.csv");
        Files.writeString(other, "x\n2\n");
        assertChanged(3, part, world -> Tables.read(world, parts, changing(world, RENAME, part, other)));
    }

    @Test
    void aLinkThatIsPointedElsewhereIsAChange() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("latest.csv"), write(folder.resolve("1.csv"), 9, 1));
        Path next = Files.createSymbolicLink(folder.resolve("next.csv"), write(folder.resolve("2.csv"), 9, 2));
        assertChanged(2, link, world -> Tables.read(world, link, changing(world, RENAME, link, next)));
    }

    /** Each rank is given a path of its own, as if that were its node's copy. */
    @ParameterizedTest
    @ValueSource(strings = {"csv", "parquet", "arrow", "npy", "mtx", "h5"})
    void nodesMayHoldCopiesButNotOfAnotherSize(String extension) throws IOException {
        Path original = write(folder.resolve("original." + extension), 20, 1);
        Path copy = Files.copy(original, folder.resolve("copy." + extension));
        long size = Files.size(original);
        Consumer<Communicator> read = world -> {
            var inputs = new InputFiles(folder, List.of(new Input(world.rank() == 0 ? original : copy, size)));
            assertEquals(20, Tables.read(world, inputs, ReadOptions.DEFAULTS).rowCount());
        };
        Spmd.local(3, world -> {
            read.accept(world);
            return true;
        });
        write(copy, 400, 2);
        Formats.assertRefused(read, "not the same on every node");
    }

    @Test
    void aWriteInTheSameTickOfTheClockIsSeen() throws IOException {
        Path file = folder.resolve("quick");
        for (int trial = 0; trial < 100; trial++) {
            var version = new FileVersion(Files.writeString(file, "1"));
            assertTrue(version.isCurrent());
            Files.writeString(file, "2");
            assertFalse(version.isCurrent());
        }
    }

    private static void assertChanged(int ranks, Path file, Consumer<Communicator> read) {
        Spmd.local(ranks, world -> assertThrows(TesseraException.class, () -> read.accept(world)))
                .forEach(failure -> assertTrue(failure.getMessage().startsWith(file + CHANGED), failure::getMessage));
    }

    private static ReadOptions changing(Communicator world, Change change, Path input, Path other) {
        return ReadOptions.DEFAULTS.withColumns(names -> {
            if (world.rank() == world.size() - 1) {
                make(change, input, other);
            }
            return names;
        });
    }

    private static void make(Change change, Path input, Path other) {
        try {
            change.make(input, other);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path write(Path file, int rows, double value) {
        double[] column = IntStream.range(0, rows)
                .mapToDouble(row -> value + 10 * row + 0.5)
                .toArray();
        if (file.toString().endsWith(".h5")) {
            try (WritableHdfFile out = HdfFile.write(file)) {
                out.putDataset(
                        "A",
                        DoubleStream.of(column).mapToObj(x -> new double[] {x}).toArray(double[][]::new));
            }
            return file;
        }
        Spmd.local(1, world -> {
            Tables.write(Table.builder(world).numbers("x", column).build(), file);
            return true;
        });
        return file;
    }
}

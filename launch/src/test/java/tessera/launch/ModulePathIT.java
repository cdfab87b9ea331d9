package tessera.launch;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What works through services, reflection or native code, and so could work on the class path alone. */
class ModulePathIT {
    private static final Path LIB = Cli.ROOT.resolve("launch/target/tessera/lib");

    private static final String PROGRAM = """
            package user;

            import module java.base;
            import org.apache.arrow.memory.RootAllocator;
            import tessera.comm.*;
            import tessera.dmat.*;
            import tessera.glm.*;
            import tessera.glm.family.Family;
            import tessera.grid.Grid;
            import tessera.io.*;
            import tessera.io.arrow.ArrowTables;
            import tessera.report.FitReport;

            class Program {
                void main(String[] args) {
                    Spmd.run(args, (world, files) -> {
                        var penguins = Tables.read(world, Path.of(files[0]));
                        for (String name : List.of(
                                "none.csv", "snappy.parquet", "zstd.parquet", "lz4.parquet", "lz4.arrow", "zstd.arrow")) {
                            var options = WriteOptions.DEFAULTS.withCompression(name.split("[.]")[0]);
                            Tables.write(penguins, Path.of(name), options);
                            world.println(name + " " + Tables.read(world, Path.of(name)).rowCount());
                        }
                        try (var allocator = new RootAllocator(); var mine = ArrowTables.toLocal(penguins, allocator)) {
                            world.println("vectors " + ArrowTables.fromLocal(world, List.of(mine)).rowCount());
                        }
                        var grid = Grid.of(world);
                        var a = Matrices.read(grid, Path.of(files[1] + ":/grid/lzf"));
                        world.println("HDF5 " + a.getNumElements());

                        var fit = Glm.of("sex ~ species + poly(body_mass_g, 2)", Family.binomial()).fit(penguins);
                        var saved = new ByteArrayOutputStream();
                        fit.model().write(saved);
                        var loaded = Model.read(new ByteArrayInputStream(saved.toByteArray()));
                        world.println("saved model " + world.all(Arrays.equals(
                                loaded.predict(penguins).values(), fit.model().predict(penguins).values())));
                        FitReport.write(fit, Path.of("report.html"));

                        try {
                            DdMatrix.fromLocalRows(grid, new double[][] {{1}, new double[1 + world.rank()]});
                        } catch (ShapeException e) {
                            world.println("caught on " + world.allreduce(1, Op.SUM) + " ranks");
                        }
                        world.println(Glm.class.getModule() + ", native BLAS " + Blas.isNative());
                    });
                }
            }
            """;

    @TempDir
    Path folder;

    @Test
    void aModularProgramReadsEveryFormatAndSavesAModel() throws IOException {
        Path descriptor = Files.writeString(
                folder.resolve("module-info.java"), "module user { requires tessera.io; requires tessera.report; }");
        Path program = Files.writeString(folder.resolve("Program.java"), PROGRAM);
        Path bin = Path.of(System.getProperty("java.home"), "bin");
        Path classes = folder.resolve("classes");
        Command.of(bin.resolve("javac"), "--module-path", modulePath(), "-d", classes, descriptor, program)
                .run()
                .succeeded();

        Outcome outcome = Command.of(bin.resolve("java"), "-Dtessera.ranks=2")
                .with("--module-path", classes + ":" + modulePath(), "--class-path", LIB + "/*")
                .with(
                        "--enable-native-access=tessera.comm,tessera.dmat,dev.ludovic.netlib.blas,dev.ludovic.netlib.lapack")
                .with("--enable-native-access=com.github.luben.zstd_jni,dev.hardwood.core,org.lz4.java,snappy.java")
                .with("--sun-misc-unsafe-memory-access=allow")
                .with("--add-opens=java.base/java.nio=org.apache.arrow.memory.core")
                .with("--module", "user/user.Program")
                .with(
                        Cli.ROOT.resolve("examples/data/penguins.csv"),
                        Cli.ROOT.resolve("io/src/test/fixtures/h5py/latest.h5"))
                .in(folder)
                .run();
        assertEquals("""
                none.csv 344
                snappy.parquet 344
                zstd.parquet 344
                lz4.parquet 344
                lz4.arrow 344
                zstd.arrow 344
                vectors 344
                HDF5 35
                saved model true
                caught on 2 ranks
                module tessera.glm, native BLAS true
                """, outcome.succeeded());
        assertEquals("", outcome.err());
    }

    /** As docs/install.md has it: all libraries but EJML's that share packages. */
    private static String modulePath() throws IOException {
        try (Stream<Path> files = Files.list(LIB)) {
            return files.filter(file -> file.getFileName().toString().matches("(?!ejml-.(dense|sparse)).*-.*\\.jar"))
                    .map(Path::toString)
                    .collect(joining(":"));
        }
    }
}

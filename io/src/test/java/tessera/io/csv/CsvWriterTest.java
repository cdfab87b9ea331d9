package tessera.io.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import tessera.comm.Spmd;
import tessera.io.Tables;
import tessera.io.WriteOptions;
import tessera.table.ColumnType;
import tessera.table.IntegerColumn;
import tessera.table.NumberColumn;
import tessera.table.Table;

class CsvWriterTest extends CsvFixture {
    /** Checks that the table is written alike on any ranks and reads back unchanged from every form; returns its CSV. */
    private String written(UnaryOperator<Table.Builder> columns) throws IOException {
        String expected = Spmd.local(
                        1,
                        world -> String.join(
                                "\n", lines(columns.apply(Table.builder(world)).deal())))
                .getFirst();
        var stream = new ByteArrayOutputStream();
        for (int ranks : RANK_COUNTS) {
            stream.reset();
            List<String> names = List.of("out.csv", "out.tsv", "out.csv.gz");
            Spmd.local(ranks, world -> {
                Table table = columns.apply(Table.builder(world)).deal();
                names.forEach(name -> Tables.write(table, folder.resolve(name)));
                Tables.write(table, stream);
                return true;
            });
            assertEquals(Files.readString(folder.resolve("out.csv")), stream.toString(UTF_8));
            for (String name : names) {
                assertEquals(expected, outcome(folder.resolve(name), 2, DEFAULTS.withRowNames()), name);
            }
        }
        return stream.toString(UTF_8);
    }

    @Test
    void everyTypeReadsBack() throws IOException {
        double none = Double.NaN;
        assertEquals(
                """
                x,id,ok,day,at,"a,b"
                -0.1,00501,TRUE,2024-02-29,2024-02-29 12:00:01.5,"say ""é\"""
                "",,,,,
                Inf,9007199254740993,FALSE,1969-12-31,1970-01-01 00:00:00,"1;
                2"
                """,
                written(table -> table.numbers("x", -0.1, none, Double.POSITIVE_INFINITY)
                        .add(
                                "id",
                                IntegerColumn.of(
                                        new long[] {501, 0, 9_007_199_254_740_993L}, BitSet.valueOf(new long[] {2}), 5))
                        .add("ok", NumberColumn.of(ColumnType.LOGICAL, new double[] {1, none, 0}))
                        .add("day", NumberColumn.of(ColumnType.DATE, new double[] {19_782, none, -1}))
                        .add("at", NumberColumn.of(ColumnType.DATE_TIME, new double[] {1_709_208_001.5, none, 0}))
                        .text("a,b", "say \"é\"", null, "1;\n2")));
    }

    @Test
    void rowsWithoutColumnsGiveOnlyAnEmptyHeader() {
        var stream = new ByteArrayOutputStream();
        Spmd.local(2, world -> {
            Tables.write(Table.builder(world).rows(3).build(), stream);
            return true;
        });
        assertEquals("\n", stream.toString(UTF_8));
    }

    @Test
    void formulasStayTextAndReadBackUnchanged() throws IOException {
        assertEquals(
                "'=cmd\n'=1+1\n'+A1\n'-2+3\n'@SUM(A1)\n\"'\t=1\"\n\"' =1\"\n''=1\n'NA\n-\n-5\n'tis\n\"a;=1\"\n",
                written(table -> table.text(
                        "=cmd",
                        "=1+1",
                        "+A1",
                        "-2+3",
                        "@SUM(A1)",
                        "\t=1",
                        " =1",
                        "'=1",
                        "NA",
                        "-",
                        "-5",
                        "'tis",
                        "a;=1")));
    }

    @Test
    void guardedValuesAreCountedAndTheGuardCanBeLeftOff() {
        for (int ranks : RANK_COUNTS) {
            var guarded = new ByteArrayOutputStream();
            var raw = new ByteArrayOutputStream();
            Spmd.local(ranks, world -> {
                Table table = Table.builder(world)
                        .text("=a", "+47 22", "plain", "NA", "@me")
                        .deal();
                var counts = new ArrayList<Long>();
                WriteOptions counting = WriteOptions.DEFAULTS.withGuardListener(counts::add);
                Tables.write(table, guarded, counting);
                Tables.write(table, raw, counting.withGuard(WriteOptions.Guard.NONE));
                assertEquals(List.of(4L), counts);
                return true;
            });
            assertEquals("'=a\n\"'+47 22\"\nplain\n'NA\n'@me\n", guarded.toString(UTF_8));
            assertEquals("=a\n\"+47 22\"\nplain\n\"NA\"\n@me\n", raw.toString(UTF_8));
            assertReads("=a:text\n+47 22\nplain\nNA\n@me", raw.toString(UTF_8));
        }
    }

    @Test
    void awkwardShapesReadBack() throws IOException {
        assertEquals("p\n1\n\"\"\n", written(table -> table.numbers("p", 1, Double.NaN)));
        assertEquals("a,b\n", written(table -> table.numbers("a").numbers("b")));
        assertEquals(
                "\"1\",\"2\"\n3,4\n", written(table -> table.numbers("1", 3).numbers("2", 4)));
        assertEquals(
                "\"\",x\nFiat,1\n",
                written(table -> table.text(Tables.ROW_NAMES, "Fiat").numbers("x", 1)));
    }

    @Test
    void doublesReadBackBitForBitWithoutAHeader() {
        double[] values = new Random(7)
                .longs(40_000)
                .mapToDouble(Double::longBitsToDouble)
                .filter(Double::isFinite)
                .toArray();
        Path file = folder.resolve("matrix.csv");
        Spmd.local(3, world -> {
            Tables.write(Table.builder(world).numbers("x", values).deal(), file, WriteOptions.DEFAULTS.withoutHeader());
            return true;
        });
        assertArrayEquals(
                values,
                Spmd.local(1, world -> Tables.read(world, file).numbers("V1")).getFirst());
    }
}

package tessera.launch.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tessera.launch.Cli;
import tessera.launch.Command;
import tessera.launch.Outcome;

/** {@code convert}, {@code describe} and the reading options. */
class FileCommandsTest {
    private static final String SALES = """
            zip;amount;town;day;paid;dose
            00501;1.234,5;Zürich;31.01.2024;true;1
            10115;-2,25;"Rome, IT";01.02.2024;false;<5
            75001;;=Oslo;;;2
            """;

    @TempDir
    Path folder;

    private Path file(String text) throws IOException {
        return Files.writeString(folder.resolve("in.csv"), text);
    }

    @Test
    void describeShowsShapeTypesMissingRangesAndLevels() throws IOException {
        for (int ranks : new int[] {1, 7}) {
            Outcome outcome = Cli.run("describe", file(SALES), "--levels", 2, "-n", ranks);
            assertEquals("""
                    3 rows, 6 columns

                    column  type     missing  values
                    zip     integer        0  00501 to 75001
                    amount  number         1  -2.25 to 1234.5
                    town    text           0  3 levels: =Oslo, "Rome, IT", ...
                    day     date           1  2024-01-31 to 2024-02-01
                    paid    logical        1  FALSE to TRUE
                    dose    text           0  3 levels: 1, 2, ...
                    """, outcome.succeeded());
            outcome.saidOnce("'<5' on line 3", "Read as CSV: separator semicolon, decimal comma, header on line 1.");
        }
    }

    @Test
    void guardedTextIsCountedOrWrittenAsItIs() throws IOException {
        Path file = file("phone,n\n+47 22,1\n=1,2\nnone,5\n");
        for (int ranks : new int[] {1, 3}) {
            Outcome guarded = Cli.run("convert", file, "-", "-n", ranks);
            assertEquals("phone,n\n'+47 22,1\n'=1,2\nnone,5\n", guarded.succeeded());
            guarded.saidOnce("2 text values", "--raw-text");
            assertEquals(
                    new Outcome(0, Files.readString(file), ""),
                    Cli.run("convert", file, "-", "--raw-text", "-n", ranks));
        }
    }

    @Test
    void percentagesAreRefusedWithTheOptionThatReadsThem() throws IOException {
        var text = new StringBuilder("share,y\n");
        for (int i = 0; i < 20; i++) {
            text.append(i).append(".5%,").append(2 * i + 1).append('\n');
        }
        Path file = file(text.toString());
        Cli.run("glm", file, "--formula", "y ~ share").failed(1, "'0.5%' on line 2", "--number share");
        Cli.run("pca", file).failed(1, "--number share");
        Cli.run("describe", file).saidOnce("--number share");
        assertEquals(
                "share,y\n0.5,1\n1.5,3\n",
                Cli.run("convert", file, "-", "--number", "share", "--skip-lines", "4-")
                        .succeeded());
    }

    @Test
    void quotingCanBeTurnedOff() throws IOException {
        Path file = file("item\tx\n\"Big\t1\n12\"\t2\n");
        Cli.run("convert", file, "-").failed(1, "Line 2", "--quoting off");
        assertEquals(
                "item,x\n\"\"\"Big\",1\n\"12\"\"\",2\n",
                Cli.run("convert", file, "-", "--quoting", "off").succeeded());
    }

    @Test
    void everyReadingOptionTakesEffect() throws IOException {
        Path file = Files.write(folder.resolve("in.dat"), """
                skip:me:too:please
                n:größe:day:note
                1.50:1,234:01/02/2024:"a\\""
                x
                2:-999:03/04/2024:Total
                """.getBytes(ISO_8859_1));
        assertEquals(
                "n\tgröße\tday\tnote\n1.50\t1.234\t2024-02-01\t\"a\"\"\"\n2\t\t2024-04-03\tTotal\n",
                Cli.run(
                                "convert",
                                file,
                                "-",
                                "--output-format",
                                "tsv",
                                "--input-format",
                                "csv",
                                "--encoding",
                                "latin1",
                                "--separator",
                                ":",
                                "--decimal",
                                "comma",
                                "--date-order",
                                "dmy",
                                "--header-line",
                                2,
                                "--skip-lines",
                                4,
                                "--missing=-999",
                                "--text",
                                "n",
                                "--backslash-escapes",
                                "--keep-odd-rows")
                        .succeeded());
        assertEquals(
                "1234.5\n-2.25\nNA\n",
                Cli.run("convert", file(SALES), "-", "--columns", "AMOUNT", "--omit-header")
                        .succeeded());
    }

    @Test
    void malformedOptionsAreWrongUsage() throws IOException {
        Path file = file(SALES);
        Cli.run("describe", file, "--encoding", "klingon").failed(2, "no encoding 'klingon'");
        Cli.run("describe", file, "--skip-lines", "3-1").failed(2, "no list of lines");
        Cli.run("describe", file, "--separator", "ab").failed(2, "one character");
        Cli.run("describe", file, "--decimal", ";").failed(2, "a point or a comma");
    }

    @Test
    void aFailedConversionLeavesTheOldFile() throws IOException {
        Path out = Files.writeString(folder.resolve("out.csv"), "old");
        Cli.run("convert", file(SALES + "1;2\n"), out, "-n", 3).failed(1, "Line 5");
        assertEquals("old", Files.readString(out));
    }

    @Test
    void convertWritesTheColumnsInTheOrderAsked() throws IOException {
        assertEquals(
                "c,a\n3,1\n",
                Cli.run("convert", file("a,b,c\n1,2,3\n"), "-", "--columns", "C,a,c")
                        .succeeded());
    }

    @Test
    void noCommandWritesOverAFileOfItsInputFolderOrGlob() throws IOException {
        Path parts = Files.createDirectory(folder.resolve("parts"));
        Path first = Files.writeString(parts.resolve("a.csv"), "x,y\n1,2\n");
        Files.writeString(parts.resolve("b.csv"), "x,y\n3,4\n");
        Cli.run("convert", parts, first, "--columns", "x").failed(2, "would replace");
        Cli.run("convert", parts.resolve("*.csv"), first).failed(2, "would replace");
        assertEquals("x,y\n1,2\n", Files.readString(first));

        // A second run would read the first one's result, and so double the rows.
        Path all = parts.resolve("all.csv");
        Cli.run("convert", parts, all).succeeded();
        Cli.run("convert", parts, all).failed(2, "would replace");
        Cli.run("convert", parts.resolve("?.csv"), all).succeeded();
        assertEquals("x,y\n1,2\n3,4\n", Files.readString(all));
        Cli.run("convert", parts.resolve("*.tsv"), all).failed(1, "No file matches");
    }

    @Test
    void noCommandWritesOverItsInput() throws IOException {
        Path file = file(SALES);
        Cli.run("convert", file, file, "--columns", "amount").failed(2, "would replace");
        Cli.run("solve", file, file, "--out", file).failed(2, "would replace");
        assertEquals(SALES, Files.readString(file));
    }

    @Test
    void whatConvertWritesIsReadByR() throws IOException {
        Command.require("Rscript");
        Path out = folder.resolve("out.csv.gz");
        Cli.run("convert", file(SALES), out, "-n", 3).succeeded();
        String script =
                "d <- read.csv(commandArgs(TRUE)); cat(d$amount, d$town[2], as.integer(as.Date(d$day[1])), d$paid)";
        assertEquals(
                "1234.5 -2.25 NA Rome, IT 19753 TRUE FALSE NA",
                Command.of("Rscript", "-e", script, out).run().succeeded());
    }
}

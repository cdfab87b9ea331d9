package tessera.launch.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tessera.launch.Cli;
import tessera.launch.Outcome;

class RunCommandTest {
    @TempDir
    Path folder;

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    @Test
    void runsACompactFileWithItsNeighboursAndItsOwnArguments() throws IOException {
        file("Greeting.java", "class Greeting { static String WORD = \"grüß\"; }");
        Path program = file("Hello.java", """
                void main(String[] args) {
                    tessera.comm.Spmd.run(args, (world, words) ->
                        world.println(Greeting.WORD + " " + world.size() + " " + List.of(words)));
                }
                """);
        assertEquals(
                "grüß 3 [-name, --size=2, @file, -n, 4]\n",
                Cli.run("run", program, "-name", "-n", 3, "--size=2", "@file", "--", "-n", 4)
                        .succeeded());
    }

    @Test
    void runsAStaticMainInAPackage() throws IOException {
        Path program = file("App.java", """
                package some.where;
                record Helper() {}
                public class App { public static void main(String[] args) { System.out.print("ran"); } }
                """);
        assertEquals("ran", Cli.run("run", program).succeeded());
    }

    @Test
    void findsTheOtherFilesOfAPackage() throws IOException {
        Files.createDirectories(folder.resolve("a/b"));
        file("a/b/Word.java", "package a.b; class Word { static String TEXT = \"found\"; }");
        Path program = file("a/b/App.java", "package a.b; class App { void main() { System.out.print(Word.TEXT); } }");
        assertEquals("found", Cli.run("run", program).succeeded());
    }

    @Test
    void takesAByteOrderMarkAndRefusesAnotherEncoding() throws IOException {
        String code = "void main() { System.out.print(\"grüß\"); }\r\n";
        assertEquals(
                "grüß", Cli.run("run", file("Marked.java", "\uFEFF" + code)).succeeded());
        Cli.run("run", Files.writeString(folder.resolve("Latin.java"), code, StandardCharsets.ISO_8859_1))
                .failed(1, "as UTF-8", "Latin.java:1");
    }

    @Test
    void aProgramKeepsItsStackTrace() throws IOException {
        Outcome outcome = Cli.run("run", file("Boom.java", "void main() {\n throw new Error(\"boom\"); }"));
        assertEquals(1, outcome.status());
        assertTrue(outcome.err().contains("Boom.java:2"), outcome::toString);
    }

    @Test
    void whatCannotRunIsExplained() throws IOException {
        Cli.run("run", file("Bad.java", "void main() {\n int x = \"\"; }")).failed(1, "does not compile", "Bad.java:2");
        Cli.run("run", file("Idle.java", "class Idle {}")).failed(1, "no main method");
        Cli.run("run", file("Empty.java", "")).failed(1, "no main method");
        Cli.run("run", file("notes.txt", "")).failed(1, ".java source file or a .jar");
        Cli.run("run", file("broken.jar", "text")).failed(1, "Cannot read");
        Cli.run("run", folder.resolve("Absent.java")).failed(1, "no such file");
        Cli.run("run", "--rank", 2, "Hello.java").failed(2, "--rank");
        Path library = folder.resolve("library.jar");
        new JarOutputStream(Files.newOutputStream(library), new Manifest()).close();
        Cli.run("run", library).failed(1, "Main-Class");
    }
}

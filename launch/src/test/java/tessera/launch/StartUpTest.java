package tessera.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import tessera.launch.frame.Frame;

class StartUpTest {
    @Test
    void onlyTheNamedCommandIsReflectedOn() {
        assertEquals(Set.of("glm"), commands("glm", "describe"));
        assertTrue(commands().containsAll(Set.of("glm", "describe", "help")));
        assertEquals(commands(), commands("help", "glm"));
        assertEquals(commands(), commands("--help", "glm"));
        assertEquals(commands(), commands("gml"));
        assertEquals(Set.of(), commands("--version"));
    }

    private static Set<String> commands(String... words) {
        return Frame.parser(new Main(), List.of(words)).getSubcommands().keySet();
    }

    @Test
    void anOldClassGetsStackMapsOnce(@TempDir Path folder) throws Exception {
        Path jar = folder.resolve("old.jar");
        try (FileSystem entries = FileSystems.newFileSystem(jar, Map.of("create", true));
                var old = CommandLine.class.getResourceAsStream("CommandLine$Range.class")) {
            Files.copy(old, entries.getPath("Range.class"));
        }
        StackMaps.main(new String[] {jar.toString()});
        try (FileSystem entries = FileSystems.newFileSystem(jar)) {
            ClassModel upgraded = ClassFile.of().parse(entries.getPath("Range.class"));
            assertEquals(ClassFile.JAVA_7_VERSION, upgraded.majorVersion());
            assertEquals(List.of(), ClassFile.of().verify(upgraded));
        }

        // The cache is valid only while the jars keep their times.
        Files.setLastModifiedTime(jar, FileTime.fromMillis(0));
        StackMaps.main(new String[] {jar.toString()});
        assertEquals(FileTime.fromMillis(0), Files.getLastModifiedTime(jar));
    }
}

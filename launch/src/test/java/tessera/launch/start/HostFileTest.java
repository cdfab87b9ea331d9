package tessera.launch.start;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.comm.TesseraException;

class HostFileTest {
    @TempDir
    Path folder;

    private List<String> hosts(String text) throws IOException {
        return HostFile.read(Files.writeString(folder.resolve("hosts"), text));
    }

    @Test
    void readsTheFormsThatMpiAndBatchSystemsWrite() throws IOException {
        assertEquals(List.of("a", "b", "c", "d"), hosts("\uFEFFa\r\na\n# rack 2\n\n  b slots=4\nc:8\nd# spare"));
    }

    @Test
    void readsGridEnginesFormAndAddresses() throws IOException {
        assertEquals(List.of("n-1.site", "10.0.0.2"), hosts("n-1.site 4 all.q@n-1 UNDEFINED\r10.0.0.2\u00A0\n"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a b", "a,b", "node[1-4]", "\"a\"", "Hosts of rack 2", "a\0"})
    void namesALineThatIsNotOneHost(String line) {
        var refusal = assertThrows(TesseraException.class, () -> hosts("first\n" + line));
        assertTrue(refusal.getMessage().startsWith("Line 2 of "), refusal::getMessage);
    }

    @Test
    void refusesAFileWithNoHost() {
        assertThrows(TesseraException.class, () -> hosts("# none\n"));
    }
}

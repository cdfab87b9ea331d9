package tessera.launch.start;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tessera.comm.TesseraException;

class HostFileTest {
    @TempDir
    Path folder;

    private List<String> hosts(String text) throws IOException {
        return MpjCluster.hosts(Files.writeString(folder.resolve("hosts"), text));
    }

    @Test
    void readsTheFormsThatMpiAndBatchSystemsWrite() throws IOException {
        assertEquals(List.of("a", "b", "c", "d"), hosts("\uFEFFa\r\na\n# rack 2\n\n  b slots=4\nc:8\nd# spare"));
    }

    @Test
    void refusesAFileWithNoHost() {
        assertThrows(TesseraException.class, () -> hosts("# none\n"));
    }
}

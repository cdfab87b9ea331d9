package tessera.io.parquet;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class HardwoodTest {
    /** By the compiled classes, so that a full name or an inferred type counts as an import does. */
    @Test
    void onlyTheAdapterUsesHardwoodsInternalClasses() {
        var report = new StringWriter();
        var out = new PrintWriter(report);
        Path classes = Path.of(System.getProperty("tessera.root"), "io/target/classes/tessera");
        assertEquals(
                0, ToolProvider.findFirst("jdeps").orElseThrow().run(out, out, "-verbose:class", classes.toString()));
        Set<String> users = Pattern.compile("(tessera\\.[\\w.]+)\\S* +-> +dev\\.hardwood\\.internal\\.")
                .matcher(report.toString())
                .results()
                .map(use -> use.group(1))
                .collect(Collectors.toSet());
        assertEquals(Set.of(Hardwood.class.getName()), users);
    }
}

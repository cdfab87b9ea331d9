package tessera.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Which of Tessera's packages use which, as jdeps reads it from the classes. */
class PackagesTest {
    private static final Map<String, Set<String>> MODULE_MAY_USE = Map.of(
            "comm", Set.of(),
            "grid", Set.of("comm"),
            "dmat", Set.of("comm", "grid"),
            "table", Set.of("comm"),
            "io", Set.of("comm", "grid", "dmat", "table"),
            "glm", Set.of("comm", "grid", "dmat", "table"),
            "launch", Set.of("comm", "grid", "dmat", "table", "io", "glm"));

    private static final Map<String, Set<String>> USES = new TreeMap<>();

    @BeforeAll
    static void readClasses() {
        var report = new StringWriter();
        var out = new PrintWriter(report);
        String[] folders = Stream.of("comm", "blacs-grid", "dmat", "table", "io", "glm", "launch")
                .map(module -> System.getProperty("tessera.root") + "/" + module + "/target/classes")
                .toArray(String[]::new);
        assertEquals(0, ToolProvider.findFirst("jdeps").orElseThrow().run(out, out, folders), report::toString);
        Pattern.compile("(tessera\\.[\\w.]+) +-> +(tessera\\.[\\w.]+)")
                .matcher(report.toString())
                .results()
                .forEach(edge -> USES.computeIfAbsent(edge.group(1), _ -> new TreeSet<>())
                        .add(edge.group(2)));
        assertTrue(USES.get("tessera.dmat.factor").contains("tessera.dmat.view"));
    }

    @Test
    void packagesAreFreeOfCycles() {
        Set<String> cleared = new TreeSet<>();
        USES.keySet().forEach(name -> visit(name, new ArrayList<>(), cleared));
    }

    @Test
    void modulesUseOnlyWhatTheyMay() {
        USES.forEach((user, used) -> used.forEach(name -> assertTrue(
                module(user).equals(module(name))
                        || MODULE_MAY_USE.get(module(user)).contains(module(name)),
                user + " uses " + name)));
    }

    private static void visit(String name, List<String> path, Set<String> cleared) {
        assertFalse(path.contains(name), () -> "A cycle: " + path + " leads back to " + name);
        if (cleared.add(name)) {
            path.add(name);
            USES.getOrDefault(name, Set.of()).forEach(next -> visit(next, path, cleared));
            path.removeLast();
        }
    }

    private static String module(String name) {
        return name.split("\\.", -1)[1];
    }
}

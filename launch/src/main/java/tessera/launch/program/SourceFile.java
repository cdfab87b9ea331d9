package tessera.launch.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import tessera.comm.TesseraException;

/**
 * Compiles a source file, and those beside it that it uses, in memory: many ranks can do so at once, in a read-only
 * place.
 */
final class SourceFile {
    private final Map<String, ByteArrayOutputStream> classes = new LinkedHashMap<>();

    private SourceFile() {}

    /** The class that is named after the file, or else the file's first. */
    static Class<?> compile(Path file) throws IOException, ClassNotFoundException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) {
            throw new TesseraException(
                    "Cannot compile " + file + ": this Java has no compiler. Use a whole JDK, or run a jar.");
        }
        var compiled = new SourceFile();
        var messages = new StringWriter();
        var options = List.of(
                "-g",
                "-proc:none",
                "-classpath",
                ClassPath.ofThisProcess(),
                "-sourcepath",
                file.toAbsolutePath().resolveSibling("").toString());
        try (var files = compiler.getStandardFileManager(null, null, UTF_8)) {
            var sources = files.getJavaFileObjects(file);
            if (!compiler.getTask(messages, compiled.collecting(files), null, options, null, sources)
                    .call()) {
                throw new TesseraException(
                        file + " does not compile:\n" + messages.toString().stripTrailing());
            }
        }
        var loader = new CompiledClasses();
        compiled.classes.forEach((name, classFile) -> loader.add(name, classFile.toByteArray()));
        return loader.loadClass(compiled.mainClassName(file));
    }

    private String mainClassName(Path file) {
        String stem = "." + String.valueOf(file.getFileName()).replaceFirst("\\.java$", "");
        return classes.keySet().stream()
                .filter(name -> ("." + name).endsWith(stem))
                .findFirst()
                .or(() -> classes.keySet().stream()
                        .filter(name -> !name.contains("$"))
                        .findFirst())
                .orElseThrow(() -> new TesseraException("Cannot run " + file + ": it has no main method."));
    }

    private JavaFileManager collecting(JavaFileManager files) {
        return new ForwardingJavaFileManager<>(files) {
            @Override
            public JavaFileObject getJavaFileForOutput(
                    Location location, String name, JavaFileObject.Kind kind, FileObject source) {
                var code = new ByteArrayOutputStream();
                classes.put(name, code);
                return new SimpleJavaFileObject(URI.create("memory:/" + classes.size()), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        return code;
                    }
                };
            }
        };
    }
}

package tessera.launch.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.util.JavacTask;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.ForwardingJavaFileObject;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;
import tessera.launch.start.Installation;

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
        // The file manager reports text that is not UTF-8 by itself, and the compiler then carries on with it garbled.
        var unreadable = new DiagnosticCollector<JavaFileObject>();
        try (var files = compiler.getStandardFileManager(unreadable, null, UTF_8)) {
            var sources = List.of(withoutByteOrderMark(
                    files.getJavaFileObjects(file).iterator().next()));
            var parser = (JavacTask) compiler.getTask(Writer.nullWriter(), files, null, null, null, sources);
            Path root = sourceRoot(file, parser.parse().iterator().next().getPackageName());
            var options =
                    List.of("-g", "-proc:none", "-classpath", Installation.classPath(), "-sourcepath", root.toString());
            boolean sound = compiler.getTask(messages, compiled.collecting(files), null, options, null, sources)
                    .call();
            for (var problem : unreadable.getDiagnostics()) {
                if (problem.getKind() == Diagnostic.Kind.ERROR) {
                    throw new TesseraException(file + " does not compile. Save its sources as UTF-8:\n" + problem);
                }
            }
            if (!sound) {
                throw new TesseraException(
                        file + " does not compile:\n" + messages.toString().stripTrailing());
            }
        }
        var loader = new CompiledClasses();
        compiled.classes.forEach((name, classFile) -> loader.add(name, classFile.toByteArray()));
        return loader.loadClass(compiled.mainClassName(file));
    }

    /** The folder above those of the file's package, or the file's own if they are not named after the package. */
    private static Path sourceRoot(Path file, @Nullable ExpressionTree packageName) {
        Path folder = file.toAbsolutePath().normalize().resolveSibling("");
        Path within = Path.of(Objects.toString(packageName, "").replace('.', '/'));
        return folder.endsWith(within)
                ? folder.resolve("../".repeat(within.getNameCount())).normalize()
                : folder;
    }

    /** Some editors write the mark, and the compiler refuses it. */
    private static JavaFileObject withoutByteOrderMark(JavaFileObject source) {
        return new ForwardingJavaFileObject<>(source) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
                return super.getCharContent(ignoreEncodingErrors).toString().replaceFirst("^\uFEFF", "");
            }
        };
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

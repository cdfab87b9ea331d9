package tessera.launch;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Rewrites a jar's classes of Java 5 as those of Java 7, which differ by their stack maps. The ahead-of-time cache takes no class
 * without them, so each start would unpack and verify all of picocli, and link anew every lambda that mentions it.
 */
final class StackMaps {
    private static final ClassTransform UPGRADE = ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
            .andThen((type, part) -> type.with(
                    part instanceof ClassFileVersion ? ClassFileVersion.of(ClassFile.JAVA_7_VERSION, 0) : part));

    private StackMaps() {}

    /** Takes the path of a jar whose classes are also on the class path. A jar that needs no change keeps its time. */
    public static void main(String[] args) throws IOException {
        try (FileSystem jar = FileSystems.newFileSystem(Path.of(args[0]));
                Stream<Path> entries = Files.walk(jar.getPath("/"))) {
            for (Path entry :
                    entries.filter(path -> path.toString().endsWith(".class")).toList()) {
                ClassModel type = ClassFile.of().parse(entry);
                if (type.majorVersion() < ClassFile.JAVA_6_VERSION) {
                    Files.write(entry, ClassFile.of().transformClass(type, UPGRADE));
                }
            }
        }
    }
}

package tessera.launch.shell;

import java.util.List;

/**
 * One step that every rank's {@link Workspace} takes.
 *
 * @param detail a class file in Base64 for {@code LOAD}, and a method's name for {@code RUN}
 */
record Instruction(Kind kind, String className, String detail) {
    enum Kind {
        LOAD,
        RUN,
        /** Makes the last run's assignments last, and gives its value as text. Without this they are undone. */
        KEEP,
        END
    }

    static Instruction of(Kind kind) {
        return new Instruction(kind, "", "");
    }

    static Instruction decode(List<String> words) {
        return new Instruction(Kind.valueOf(words.get(0)), words.get(1), words.get(2));
    }

    List<String> encode() {
        return List.of(kind.name(), className, detail);
    }
}

package tessera.launch.shell;

import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One rank's variables, as they were after the last line that succeeded on all ranks.
 *
 * <p>JShell keeps a variable in a static field of a class of its own, and compiles a new class for it whenever anything
 * that its declaration mentions is declared again. Giving the kept value to all of a name's fields before each line
 * carries it over, undoes a line that failed, and frees the values that were replaced.
 */
final class Variables {
    /** Every field, with what it held when the last line began. */
    private final Map<Field, @Nullable Object> fields = new HashMap<>();

    private final Map<String, @Nullable Object> kept = new HashMap<>();

    /** Takes note of the variable that a newly compiled class holds, if any. */
    void adopt(Class<?> compiled) {
        for (Field field : compiled.getFields()) {
            field.setAccessible(true);
            fields.put(field, null);
        }
    }

    @Nullable
    Object get(String name) {
        return kept.get(name);
    }

    /** Comes before each line. */
    void restore() throws IllegalAccessException {
        for (var entry : fields.entrySet()) {
            Field field = entry.getKey();
            Object value = kept.get(field.getName());
            if (MethodType.methodType(field.getType()).wrap().returnType().isInstance(value)) {
                field.set(null, value);
            } else if (!field.getType().isPrimitive()) {
                field.set(null, null);
            }
            entry.setValue(field.get(null));
        }
    }

    /** Comes after a line that succeeded. JShell does not tell which of a name's fields it uses, but that one changed. */
    void keep(Class<?> line) throws IllegalAccessException {
        for (var entry : fields.entrySet()) {
            Field field = entry.getKey();
            Object now = field.get(null);
            boolean same = field.getType().isPrimitive() ? now.equals(entry.getValue()) : isSame(now, entry.getValue());
            if (!same || field.getDeclaringClass().equals(line)) {
                kept.put(field.getName(), now);
            }
        }
    }

    @SuppressWarnings("ReferenceEquality") // An equal object is still another value to assign.
    private static boolean isSame(@Nullable Object a, @Nullable Object b) {
        return a == b;
    }
}

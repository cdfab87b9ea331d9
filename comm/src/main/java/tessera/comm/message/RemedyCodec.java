package tessera.comm.message;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tessera.comm.Remedy;

/** Remedies as strings that can travel between ranks, each of which may have classes of its own. */
public final class RemedyCodec {
    private RemedyCodec() {}

    /** For each remedy: its condition, its option's enum and constant, the number of its values, and those. */
    public static List<String> encode(List<Remedy> remedies) {
        List<String> words = new ArrayList<>();
        for (Remedy remedy : remedies) {
            words.add(remedy.condition());
            words.add(((Enum<?>) remedy.option()).getDeclaringClass().getName());
            words.add(remedy.option().name());
            words.add(Integer.toString(remedy.values().size()));
            words.addAll(remedy.values());
        }
        return words;
    }

    public static List<Remedy> decode(List<String> words) {
        List<Remedy> remedies = new ArrayList<>();
        for (int at = 0; at < words.size(); ) {
            int end = at + 4 + Integer.parseInt(words.get(at + 3));
            remedies.add(new Remedy(
                    words.get(at), option(words.get(at + 1), words.get(at + 2)), words.subList(at + 4, end)));
            at = end;
        }
        return List.copyOf(remedies);
    }

    private static Remedy.Option option(String type, String name) {
        try {
            ClassLoader loader = Thread.currentThread().getContextClassLoader();
            return Stream.of(Class.forName(type, true, loader)
                            .asSubclass(Remedy.Option.class)
                            .getEnumConstants())
                    .filter(option -> option.name().equals(name))
                    .findFirst()
                    .orElseThrow();
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException("Another rank named an option that this one lacks.", e);
        }
    }
}

package tessera.io.csv;

import java.util.List;
import java.util.function.IntConsumer;
import tessera.io.file.RankCapacity;
import tessera.table.text.Utf8List;

/** The distinct fields of one column on one rank, numbered in order of first appearance. A lookup allocates nothing. */
final class Spellings {
    private final Utf8List.Builder fields = new Utf8List.Builder();
    private final IntConsumer memory;

    /** @param memory is told the length of each new spelling */
    Spellings(IntConsumer memory) {
        this.memory = memory;
    }

    /** How these texts would be spelled in a file, and read from it. */
    static List<String> of(List<String> texts) {
        return decoded(Utf8List.of(texts.stream().map(CellText::guardForProgram).toList()));
    }

    /** All spellings, as {@link CellText#decode} gives them. */
    List<String> texts() {
        return decoded(fields.build());
    }

    private static Utf8List decoded(Utf8List fields) {
        byte[] bytes = fields.bytes();
        return fields.replacing(
                code -> !fields.isAscii(code)
                        || (fields.length(code) > 0
                                && Math.min(bytes[fields.start(code)], bytes[fields.start(code + 1) - 1]) <= ' '),
                code -> CellText.decode(bytes, fields.start(code), fields.start(code + 1)));
    }

    int size() {
        return fields.size();
    }

    String text(int code) {
        Utf8List all = fields.build();
        return CellText.decode(all.bytes(), all.start(code), all.start(code + 1));
    }

    /** The field's code, which is the former {@link #size} if it is new. */
    int code(FieldCursor field) {
        return RankCapacity.code(fields, field.bytes(), field.start(), field.end(), memory);
    }
}

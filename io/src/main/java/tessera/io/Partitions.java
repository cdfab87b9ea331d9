package tessera.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;
import tessera.table.Column;
import tessera.table.Pieces;
import tessera.table.Table;
import tessera.table.TextColumn;

/** The columns that Spark and Hive store in the names of sub-folders, as in {@code sales/year=2024/part-0.parquet}. */
final class Partitions {
    private static final String MISSING = "__HIVE_DEFAULT_PARTITION__";

    private final List<Map<String, String>> byFile;

    Partitions(InputFiles inputs) {
        byFile = inputs.files().stream()
                .map(file -> keyValues(inputs.base().relativize(file.path())))
                .toList();
        for (int i = 1; i < byFile.size(); i++) {
            if (!byFile.get(i).keySet().equals(keys())) {
                throw new TesseraException(inputs.files().getFirst().name() + " and "
                        + inputs.files().get(i).name() + " are in folders with different keys, " + keys() + " and "
                        + byFile.get(i).keySet() + ", so they are not parts of one table.");
            }
        }
    }

    Set<String> keys() {
        return byFile.getFirst().keySet();
    }

    /** A key's value for each local row of a table that was read from the files. */
    Pieces<Column> column(String key, Table table, boolean asText) {
        var values = new ArrayList<@Nullable String>();
        for (Map<String, String> file : byFile) {
            String value = file.getOrDefault(key, MISSING);
            values.add(value.isEmpty() || value.equals(MISSING) ? null : value);
        }
        var text = TextColumn.ofCodes(IntStream.range(0, values.size()).toArray(), values);
        Column ofFiles = asText ? text : PartitionValues.typed(text);
        return table.ranges()
                .map(range -> ofFiles.take(IntStream.range(0, range.size())
                        .map(table.origins().slice(range.from(), range.to())::source)
                        .toArray()));
    }

    private static Map<String, String> keyValues(Path relative) {
        var pairs = new LinkedHashMap<String, String>();
        for (int i = 0; i < relative.getNameCount() - 1; i++) {
            String folder = relative.getName(i).toString();
            int equals = folder.indexOf('=');
            if (equals > 0) {
                pairs.put(unescape(folder.substring(0, equals)), unescape(folder.substring(equals + 1)));
            }
        }
        return pairs;
    }

    /**
     * Undoes %XX escapes. Unlike in a URL, a plus sign and any other percent sign stand for themselves, and so do escapes
     * that spell no UTF-8. Composed and decomposed accents come out the same.
     */
    private static String unescape(String text) {
        String plain =
                URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
        return Normalizer.normalize(plain.indexOf('\uFFFD') < 0 ? plain : text, Normalizer.Form.NFC);
    }
}

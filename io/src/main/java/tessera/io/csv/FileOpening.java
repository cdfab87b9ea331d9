package tessera.io.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static tessera.io.ReadOption.ENCODING;
import static tessera.io.ReadOption.INPUT_FORMAT;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.io.ReadOptions;
import tessera.io.file.FileFailure;

/** What a file's first bytes declare: another format altogether, a byte order mark, or Excel's {@code sep=} line. */
final class FileOpening {
    private static final Pattern DECLARATIONS = Pattern.compile(
            "(\u00ef\u00bb\u00bf)?(?i:\"?sep=(?<separator>[\\t !#-*,/:-@\\[-`{-~])\"?[,;\\t ]*(\\r\\n?|\\n|$))?");

    private record Signature(Pattern start, String problem, List<Remedy> remedies) {
        Signature(String start, String problem, Remedy... remedies) {
            this(Pattern.compile(start), problem, List.of(remedies));
        }
    }

    private static final List<Signature> FOREIGN = List.of(
            new Signature("\u00ff\u00fe|\u00fe\u00ff", "is UTF-16 text.", Remedy.of(ENCODING, "UTF-16")),
            new Signature("PK\3\4", "is a zip archive or an Excel workbook. Unpack it, or save the sheet as CSV."),
            new Signature("\u00d0\u00cf\21\u00e0", "is an Excel workbook. Save the sheet as CSV."),
            new Signature("PAR1\25", "is a Parquet file.", Remedy.of(INPUT_FORMAT, "parquet")),
            new Signature("ARROW1\0", "is an Arrow file.", Remedy.of(INPUT_FORMAT, "arrow")),
            new Signature("BZh91AY", "is compressed with bzip2. Unpack it, or use gzip."),
            new Signature("\u00fd7zXZ", "is compressed with xz. Unpack it, or use gzip."),
            new Signature("\\(\u00b5/\u00fd", "is compressed with zstd. Unpack it, or use gzip."),
            new Signature(
                    "X\n\0\0\0|RD[XA][23]\n|\\$FL[23]@|<stata_dta>",
                    "is in the own format of R, SPSS or Stata. Have that program write CSV or Parquet."),
            new Signature(
                    "[^\r\n\0]*+\0",
                    "is not UTF-8 text: its first line holds zero bytes.",
                    Remedy.of(ENCODING, "UTF-16LE").when("If it is UTF-16")));

    private FileOpening() {}

    /** The rows below the declarations, in the dialect that the options or the file state, or else that fits best. */
    static CsvSample sample(TextSpan file, ReadOptions options) {
        var bytes = new byte[CsvSample.ENOUGH_BYTES];
        var head = new String(bytes, 0, file.read(file.start(), bytes, 0, bytes.length), ISO_8859_1);
        for (Signature kind : FOREIGN) {
            if (kind.start.matcher(head).lookingAt()) {
                throw new TesseraException(
                        FileFailure.subject(file.name()) + " " + kind.problem, kind.remedies.toArray(Remedy[]::new));
            }
        }
        Matcher declarations = DECLARATIONS.matcher(head);
        TextSpan text = file.from(file.start() + (declarations.lookingAt() ? declarations.end() : 0));
        Optional<Character> declared =
                Optional.ofNullable(declarations.group("separator")).map(group -> group.charAt(0));
        long line = declared.isPresent() ? 2 : 1;
        boolean quotes = options.quoting().orElse(true);
        Function<Character, CsvSample> split =
                separator -> Stream.of(options.backslashEscapes(), options.backslashEscapes() || head.contains("\\\""))
                        .distinct()
                        .map(escapes -> CsvSample.read(text, line, new Dialect(separator, quotes, escapes), options))
                        .max(SeparatorRule.BY_FIT)
                        .orElseThrow();
        CsvSample sample = options.separator()
                .or(() -> declared)
                .map(split)
                .orElseGet(
                        () -> SeparatorRule.choose(split, options.headerLine().isEmpty()));
        if (sample.failure() != null && sample.size() < 2) {
            throw sample.failure();
        }
        return sample;
    }
}

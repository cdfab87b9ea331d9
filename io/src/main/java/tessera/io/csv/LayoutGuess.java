package tessera.io.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tessera.comm.TesseraException;
import tessera.io.ReadOptions;
import tessera.io.csv.SampleRow.Cell;
import tessera.io.file.FileFailure;

/**
 * A pure function from a file's first rows to its layout. Each option that is given replaces one rule, and which columns
 * will be read plays no part.
 */
final class LayoutGuess {
    private LayoutGuess() {}

    /** Empty if the file has no rows and no header. */
    static Optional<FileLayout> of(TextSpan file, ReadOptions options) {
        CsvSample sample = FileOpening.sample(file, options);
        int stated = options.headerLine().orElse(0);
        if (stated > 0
                && file.end() > file.start()
                && (sample.size() == 0 || sample.row(0).line() != stated)) {
            throw new TesseraException(FileFailure.subject(file.name()) + " has no column names on line " + stated
                    + ", which was given as that of the header.");
        }
        if (sample.size() == 0) {
            return Optional.empty();
        }
        return Optional.of(layout(stated > 0 ? sample : PreambleRule.table(sample, file.name()), file, options));
    }

    private static FileLayout layout(CsvSample table, TextSpan file, ReadOptions options) {
        SampleRow first = table.row(0);
        boolean refusesOddRows = !options.keepOddRows();
        // Above numbers, a row of words cannot be data, so its copies are the headers of files that were joined.
        CsvSample others = table.where(row -> !row.text().equals(first.text()));
        boolean skipsHeaders = refusesOddRows
                && options.headerLine().orElse(1) > 0
                && IntStream.range(0, first.width()).anyMatch(j -> first.cell(j).isWord() && others.isNumeric(j));
        CsvSample below = skipsHeaders ? others : table.from(1);
        boolean hasHeader = options.headerLine().isPresent()
                ? options.headerLine().getAsInt() > 0
                : new HeaderRule(first, below).isHeader(file.name());
        byte[] header = first.text().getBytes(ISO_8859_1);
        if (hasHeader && !CellText.isUtf8(header, 0, header.length)) {
            throw CellText.notUtf8("Line " + first.line() + " of " + file.name());
        }
        boolean isUnlikeData = hasHeader && refusesOddRows && first.filled().size() > 1 && !first.hasNumber();

        CsvSample data = hasHeader ? below : table;
        List<String> names =
                hasHeader ? FieldNames.of(first, data, FieldNames.corner(table)) : FieldNames.withoutHeader(data);
        char mark = options.decimal().orElseGet(() -> decimalMark(data, names, options.text(names)));
        String kinds = IntStream.range(0, names.size())
                .mapToObj(j -> Character.toString(kind(data.inner(), j, mark)))
                .collect(Collectors.joining());
        boolean quotesMissing = IntStream.range(0, names.size())
                .anyMatch(j -> data.column(j).anyMatch(LayoutGuess::isQuotedNa) && data.isNumeric(j));
        var layout = new FileLayout(
                table.dialect(),
                hasHeader ? first.line() : 0,
                (hasHeader ? first.nextPosition() : first.position()) - file.start(),
                hasHeader ? first.nextLine() : first.line(),
                mark,
                IntStream.range(0, names.size())
                        .anyMatch(j -> data.column(j).anyMatch(LayoutGuess::hasMark) && data.isNumeric(j)),
                kinds,
                OddRows.usualLabels(data),
                skipsHeaders || isUnlikeData ? first.text() : "",
                skipsHeaders,
                options.quoting().isPresent() || new StrayQuotes(table.dialect(), kinds).areRuledOut(table),
                quotesMissing,
                names);
        if (refusesOddRows) {
            OddRows.checkSample(data, layout, file.name());
        }
        return layout;
    }

    private static char decimalMark(CsvSample data, List<String> names, Set<String> text) {
        var misfits = new long[2 * names.size()];
        for (int j = 0; j < names.size(); j++) {
            var seen = new HashSet<String>();
            for (SampleRow row : data.rows()) {
                Cell cell = row.cell(j);
                boolean counts = !cell.isMissing()
                        && !text.contains(names.get(j))
                        && seen.add(cell.isQuoted() ? '"' + cell.text() : cell.text());
                misfits[2 * j] += counts && !cell.readsWithPoint() ? 1 : 0;
                misfits[2 * j + 1] += counts && !cell.readsWithComma() ? 1 : 0;
            }
        }
        return DecimalMark.needed(misfits, data.dialect().separator());
    }

    private static char kind(CsvSample rows, int field, char mark) {
        if (rows.column(field).allMatch(Cell::isMissing)) {
            return rows.column(field).anyMatch(LayoutGuess::isQuotedNa) ? FileLayout.OTHER : FileLayout.NOTHING;
        }
        boolean plain = rows.column(field)
                .allMatch(cell -> cell.isMissing()
                        || ((mark == ',' ? cell.readsWithComma() : cell.readsWithPoint())
                                && !NumberText.isFragile(cell.text())));
        return plain ? FileLayout.NUMBERS : FileLayout.OTHER;
    }

    private static boolean hasMark(Cell cell) {
        return cell.isNumber() && (cell.text().contains(".") || cell.text().contains(","));
    }

    private static boolean isQuotedNa(Cell cell) {
        return cell.isQuoted() && cell.text().equals(CellText.NA);
    }
}

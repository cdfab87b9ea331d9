package tessera.glm.design;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import tessera.glm.design.Value.Labels;
import tessera.glm.design.Value.Numbers;
import tessera.glm.formula.Builtin;
import tessera.glm.formula.Expression;
import tessera.glm.formula.Expression.Call;
import tessera.glm.formula.Expression.Name;
import tessera.glm.formula.Expression.Quoted;
import tessera.table.ColumnType;
import tessera.table.NumberColumn;
import tessera.table.Pieces;
import tessera.table.RowZones;
import tessera.table.Table;
import tessera.table.TextColumn;

/** {@code as.Date}, {@code weekdays} and {@code months}. A date-time falls on the day of its own time zone. Its methods are collective. */
final class DateFunctions {
    /** Further from 1970, in days, the calendar has no date. */
    static final double MOST_DAYS = 3e11;

    private final Evaluator evaluator;
    private final Table table;

    DateFunctions(Evaluator evaluator, Table table) {
        this.evaluator = evaluator;
        this.table = table;
    }

    /** The first argument as dates. */
    Numbers asDate(Call call) {
        return new Numbers(days(call), ColumnType.DATE);
    }

    private Pieces<double[]> days(Call call) {
        Expression x = call.first();
        Optional<String> format = call.optional("format").map(Literals::label);
        if (x instanceof Quoted && format.isEmpty()) {
            return evaluator.repeat(DateParser.of(x, ColumnType.DATE));
        }
        Value value = evaluator.evaluate(x);
        if (value instanceof Numbers(Pieces<double[]> numbers, ColumnType type)) {
            Optional<Expression> origin = call.optional("origin");
            if (type == ColumnType.DATE) {
                return numbers;
            }
            if (type == ColumnType.DATE_TIME) {
                return Numbers.map(
                        localSeconds(numbers, x), seconds -> Math.floor(seconds / DateParser.SECONDS_PER_DAY));
            }
            if (origin.isPresent()) {
                double start = DateParser.of(origin.get(), ColumnType.DATE);
                return Numbers.map(numbers, days -> start + days);
            }
        }
        return parse(
                evaluator.labels(value, x),
                x,
                format.map(DateParser::days).orElse(text -> DateParser.parse(text, ColumnType.DATE)));
    }

    /** Only a column has time zones. What is computed from one is in UTC. */
    private Pieces<double[]> localSeconds(Pieces<double[]> instants, Expression source) {
        if (!(source instanceof Name column)) {
            return instants;
        }
        return instants.zip(table.pieces(column.name()), (seconds, piece) -> {
            RowZones zones = ((NumberColumn) piece).zones();
            return Numbers.each(
                    seconds.length,
                    row -> seconds[row] + zones.offset(row, seconds[row]).getTotalSeconds());
        });
    }

    /** Refuses text that the parser does not take, where R would drop its row. */
    Pieces<double[]> parse(Labels labels, Expression source, ToDoubleFunction<String> parser) {
        Pieces<double[]> parsed = labels.parse(parser);
        RowCheck.refuse(
                table,
                parsed.zip(labels.text(), (values, text) -> row -> Double.isNaN(values[row]) && !text.isMissing(row)),
                row -> source + " has to hold dates, but it has '" + labels.excerpt(row) + "' in "
                        + RowCheck.place(table, row)
                        + ". Correct that value, or give as.Date the right format, such as \"%d/%m/%Y\", or the origin of a count of days.");
        return parsed;
    }

    /** In English. They are plain text, as in R, so their levels are in alphabetical order. */
    Labels names(Call call) {
        boolean weekdays = call.function() == Builtin.WEEKDAYS;
        boolean abbreviate = Literals.flag(call, "abbreviate", false);
        List<String> names = Stream.<Enum<?>>of(weekdays ? DayOfWeek.values() : Month.values())
                .map(Enum::name)
                .map(name -> name.charAt(0)
                        + name.substring(1, abbreviate ? 3 : name.length()).toLowerCase(Locale.ROOT))
                .toList();
        return Labels.of(days(call).map(days -> {
            var codes = new int[days.length];
            Arrays.setAll(
                    codes, row -> Math.abs(days[row]) < MOST_DAYS ? position(days[row], weekdays) : TextColumn.MISSING);
            return TextColumn.ofCodes(codes, names);
        }));
    }

    private static int position(double day, boolean inWeek) {
        LocalDate date = LocalDate.ofEpochDay((long) Math.floor(day));
        return (inWeek ? date.getDayOfWeek().getValue() : date.getMonthValue()) - 1;
    }
}

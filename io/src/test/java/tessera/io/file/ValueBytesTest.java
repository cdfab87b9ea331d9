package tessera.io.file;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tessera.table.ColumnType;
import tessera.table.NumberColumn;

/** The oracle is a column's own text, which comes from the JDK's printing of doubles, decimals and dates. */
class ValueBytesTest {
    private final SplittableRandom random = new SplittableRandom(1);

    private static void assertWrittenAsText(NumberColumn column, int leastUsual) {
        var bytes = new byte[1 + ValueBytes.LONGEST];
        int usual = 0;
        for (int row = 0; row < column.size(); row++) {
            int end = ValueBytes.put(column, row, bytes, 1);
            if (end != ValueBytes.UNUSUAL) {
                assertEquals(column.text(row), new String(bytes, 1, end - 1, US_ASCII));
                usual++;
            }
        }
        assertTrue(usual >= leastUsual, usual + " usual values");
    }

    @Test
    void numbersHaveTheirShortestDigits() {
        double[] values = IntStream.range(0, 20_000)
                .mapToObj(_ -> DoubleStream.of(
                        Math.pow(10, random.nextDouble(-5, 18)),
                        random.nextInt(1 << 30) / Math.pow(10, random.nextInt(13)),
                        // Few bits make exact ties between two decimals of 16 or 17 digits.
                        Math.scalb((double) random.nextLong(1L << random.nextInt(1, 40)), -random.nextInt(40))))
                .flatMapToDouble(some -> some)
                .toArray();
        assertWrittenAsText(NumberColumn.of(values), values.length);
    }

    @Test
    void soDoThoseBesidePowersOfTenAndTwo() {
        double[] values = IntStream.range(-60, 60)
                .mapToObj(power -> DoubleStream.of(Double.parseDouble("1e" + power), Math.scalb(1.0, power)))
                .flatMapToDouble(some -> some)
                .flatMap(value -> DoubleStream.of(Math.nextDown(value), value, Math.nextUp(value), -value))
                .toArray();
        assertWrittenAsText(NumberColumn.of(values), values.length);
        assertWrittenAsText(NumberColumn.of(0, -0.0, Double.NEGATIVE_INFINITY, -Double.MIN_NORMAL), 4);
    }

    @Test
    void datesAndDateTimesAreIso() {
        double[] days = random.doubles(5000, -1e6, 4e6).toArray();
        assertWrittenAsText(NumberColumn.of(ColumnType.DATE, days), 3000);
        double[] seconds = random.doubles(5000, -1e10, 1e10).toArray();
        assertWrittenAsText(NumberColumn.of(ColumnType.DATE_TIME, seconds), 4000);
        int[] nanos = IntStream.range(0, seconds.length)
                .map(row -> random.nextInt(1000) * new int[] {0, 1, 1000, 1_000_000}[row % 4])
                .toArray();
        double[] whole = DoubleStream.of(seconds).map(Math::floor).toArray();
        assertWrittenAsText(NumberColumn.ofTimes(ColumnType.DATE_TIME, whole, nanos), 5000);
    }
}

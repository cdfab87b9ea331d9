package tessera.glm.text;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Locale;
import org.junit.jupiter.api.Test;

class DigitsTest {
    @Test
    void countsAreGroupedInThrees() {
        for (long count : new long[] {0, 999, 1000, -999, -1000, 123_456, -123_456, 1_234_567, Long.MIN_VALUE}) {
            assertEquals(String.format(Locale.ROOT, "%,d", count), Digits.count(count));
        }
    }

    @Test
    void decimalsHaveAPointAndNoGroups() {
        assertEquals("-1234.50", Digits.fixed(-1234.5, 2));
        assertEquals("1.25e-07", Digits.pValue(1.25e-7));
    }
}

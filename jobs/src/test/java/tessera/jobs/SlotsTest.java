package tessera.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SlotsTest {
    @Test
    void aNumberMayBeRelativeToTheCores() {
        assertEquals(
                List.of(3, 10, 7, 1, 4, 1, 256),
                Stream.of("3", "+2", "-1", "-9", "50%", "1%", "0")
                        .map(text -> Slots.parse(text).onNode(8, 2))
                        .toList());
    }
}

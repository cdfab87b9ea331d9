package tessera.comm;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class EmbeddedContractTest {
    @TestFactory
    Stream<DynamicTest> everyCaseOnEveryRankCount() {
        return IntStream.of(1, 2, 3, 4, 5, 6, 7, 8, 13, 35)
                .boxed()
                .flatMap(ranks -> Contract.cases().entrySet().stream()
                        .filter(named -> ranks < 10 || !named.getKey().equals("crossedLongSends"))
                        .map(named -> DynamicTest.dynamicTest(
                                named.getKey() + " on " + ranks,
                                () -> Spmd.local(ranks, world -> {
                                    named.getValue().accept(world);
                                    return null;
                                }))));
    }
}

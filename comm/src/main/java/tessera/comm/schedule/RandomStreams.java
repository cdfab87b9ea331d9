package tessera.comm.schedule;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.random.RandomGenerator;
import java.util.random.RandomGeneratorFactory;

/** Random streams that depend on a seed and a name alone, and so not on which rank draws from them. */
public final class RandomStreams {
    /** Its 256 bits of state and stream selector are exactly one SHA-256 digest. */
    private static final RandomGeneratorFactory<RandomGenerator> GENERATORS =
            RandomGeneratorFactory.of("L64X128MixRandom");

    private RandomStreams() {}

    public static RandomGenerator of(long seed, String name) {
        try {
            return GENERATORS.create(MessageDigest.getInstance("SHA-256").digest((seed + " " + name).getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JDK has SHA-256.", e);
        }
    }
}

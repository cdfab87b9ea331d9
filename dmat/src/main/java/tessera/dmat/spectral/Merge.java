package tessera.dmat.spectral;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tessera.comm.Communicator;
import tessera.dmat.spectral.SecularEquation.Poles;

/**
 * Joins two solved halves that are coupled through a vector z. A column deflates, and stays as it is, if its entry of z is
 * negligible or can be rotated onto a column with nearly the same value; the rest go into the secular equation. All
 * ranks hold the same values and the same z, so they decide alike without a message.
 */
final class Merge {
    /** What may be neglected in a problem that is scaled to a norm near 1. */
    static final double TOLERANCE = 8 * 0x1p-53;

    /**
     * How a basis is to be combined. {@code sources} lists the kept columns and then the deflated ones. Of the kept,
     * those from {@code upperEnd} on are zero above row {@code split}, and those before {@code lowerStart} are zero from
     * it down. The column of the secular equation's pole i stands at {@code places[i]}.
     */
    @SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
    record Plan(int[] sources, int[] places, int split, int lowerStart, int upperEnd) {}

    /** The halves in which a column has entries. */
    private enum Reach {
        UPPER,
        BOTH,
        LOWER
    }

    private final double[] d;
    private final double[] z;
    private final int split;
    private final List<Basis> bases;
    private final Reach[] reach;
    private final List<Integer> kept = new ArrayList<>();
    private final List<Integer> deflated = new ArrayList<>();

    /** Takes over d and z. The lower half starts at {@code split}, and rotations act on all the bases. */
    Merge(double[] d, double[] z, int split, List<Basis> bases) {
        this.d = d;
        this.z = z;
        this.split = split;
        this.bases = bases;
        reach = new Reach[z.length];
        Arrays.setAll(reach, j -> j < split ? Reach.UPPER : Reach.LOWER);
    }

    /** The exponent of the largest magnitude among the values and a coupling. Scaling by it is exact. */
    static int exponent(double[] values, double coupling) {
        return Math.getExponent(Arrays.stream(values).map(Math::abs).reduce(coupling, Math::max));
    }

    static double[] scaled(double[] values, int exponent) {
        return Arrays.stream(values).map(x -> Math.scalb(x, exponent)).toArray();
    }

    static int[] ascending(double[] values) {
        return IntStream.range(0, values.length)
                .boxed()
                .sorted(Comparator.comparingDouble(j -> values[j]))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    static int[] descending(double[] values) {
        return ascending(Arrays.stream(values).map(x -> -x).toArray());
    }

    /** Keeps a column as the lowest pole, whatever its z. Call it before {@link #deflate}, and leave it out there. */
    void keep(int column) {
        kept.add(column);
    }

    /** Sorts columns, given in ascending order of value, into kept and deflated. An entry z matters as {@code weight} z. */
    void deflate(int[] columns, double weight) {
        int first = kept.size();
        for (int j : columns) {
            if (weight * Math.abs(z[j]) <= TOLERANCE) {
                deflated.add(j);
                continue;
            }
            if (kept.size() > first && absorbs(j, kept.getLast())) {
                deflated.add(kept.removeLast());
            }
            kept.add(j);
        }
    }

    /** Rotates column i's entry of z onto column j, if the off-diagonal entry that this makes is negligible. */
    private boolean absorbs(int j, int i) {
        double gap = d[j] - d[i];
        double squares = z[i] * z[i] + z[j] * z[j];
        if (Math.abs(gap * z[i] * z[j]) > TOLERANCE * squares) {
            return false;
        }
        double shift = gap * z[i] * z[i] / squares;
        d[i] += shift;
        d[j] -= shift;
        rotateOnto(j, i, bases);
        return true;
    }

    /** Rotates two columns of some bases so that zᵢ becomes 0. zⱼ must not be negligible. */
    void rotateOnto(int j, int i, List<Basis> rotated) {
        double length = Math.sqrt(z[i] * z[i] + z[j] * z[j]);
        for (Basis basis : rotated) {
            basis.rotate(j, i, z[j] / length, z[i] / length);
        }
        z[j] = length;
        z[i] = 0;
        if (reach[i] != reach[j]) {
            reach[j] = Reach.BOTH;
        }
    }

    /** Solves for the kept columns. Collective. */
    SecularEquation solve(Communicator world, Poles poles) {
        double[] keptD = kept.stream().mapToDouble(j -> d[j]).toArray();
        double[] keptZ = kept.stream().mapToDouble(j -> z[j]).toArray();
        return new SecularEquation(world, poles, keptD, keptZ);
    }

    Plan plan() {
        List<Integer> grouped =
                kept.stream().sorted(Comparator.comparing(j -> reach[j])).toList();
        int[] sources = Stream.concat(grouped.stream(), deflated.stream())
                .mapToInt(Integer::intValue)
                .toArray();
        int[] placeOfColumn = new int[sources.length];
        for (int place = 0; place < sources.length; place++) {
            placeOfColumn[sources[place]] = place;
        }
        int[] places = kept.stream().mapToInt(j -> placeOfColumn[j]).toArray();
        return new Plan(sources, places, split, count(Reach.UPPER), kept.size() - count(Reach.LOWER));
    }

    /** The value of each column once the {@link #plan} is carried out. */
    double[] values(SecularEquation equation) {
        double[] values = new double[d.length];
        Arrays.setAll(values, j -> j < kept.size() ? equation.value(j) : d[deflated.get(j - kept.size())]);
        return values;
    }

    private int count(Reach which) {
        return (int) kept.stream().filter(j -> reach[j] == which).count();
    }
}

package tessera.grid.redistribution;

import java.util.Arrays;

/** A list of places in an array, kept as runs of places that are {@code step} apart. It costs nothing for each place. */
final class Runs {
    final int step;

    /** Run r starts at the place {@code places[r]}, and has the positions {@code bounds[r]} up to {@code bounds[r + 1]} of the list. */
    private int[] places = new int[1];

    private int[] bounds = new int[2];
    private int count;

    Runs(int step) {
        this.step = step;
    }

    /** Appends so many places from {@code first} on, and returns this list. */
    Runs add(int first, int length) {
        if (count > 0 && first == place(count - 1, size())) {
            bounds[count] += length;
            return this;
        }
        if (count == places.length) {
            places = Arrays.copyOf(places, 4 * count);
            bounds = Arrays.copyOf(bounds, 4 * count + 1);
        }
        places[count] = first;
        bounds[count + 1] = bounds[count] + length;
        count++;
        return this;
    }

    int size() {
        return bounds[count];
    }

    int runs() {
        return count;
    }

    /** Whether each place is so far after the one before. */
    boolean isSpaced(int distance) {
        return size() == 1 || (count == 1 && step == distance);
    }

    /** The position in the list at which a run ends. */
    private int end(int run) {
        return bounds[run + 1];
    }

    /** The place at a position of the list, which lies in the given run. */
    int place(int run, int position) {
        return places[run] + (position - bounds[run]) * step;
    }

    /** The k-th of so many parts of nearly equal size. */
    Runs share(long k, int shares) {
        int from = (int) (size() * k / shares);
        int to = (int) (size() * (k + 1) / shares);
        var share = new Runs(step);
        int found = Arrays.binarySearch(bounds, 0, count, from);
        for (int run = found < 0 ? -found - 2 : found; from < to; from = end(run++)) {
            share.add(place(run, from), Math.min(to, end(run)) - from);
        }
        return share;
    }

    int[] toArray() {
        int[] all = new int[size()];
        for (int run = 0, position = 0; run < count; run++) {
            for (int place = places[run]; position < end(run); place += step) {
                all[position++] = place;
            }
        }
        return all;
    }

    /** Two lists of one size, cut into the longest pieces that lie within one run of each. */
    static final class Pairing {
        /** Piece k has {@code lengths[k]} places, from {@code from[k]} on in the source and {@code to[k]} in the target. */
        final int[] from;

        final int[] to;
        final int[] lengths;
        final int count;

        Pairing(Runs source, Runs target) {
            from = new int[source.count + target.count];
            to = new int[from.length];
            lengths = new int[from.length];
            int k = 0;
            for (int position = 0, run = 0, targetRun = 0; run < source.count; k++) {
                int end = source.end(run);
                int targetEnd = target.end(targetRun);
                from[k] = source.place(run, position);
                to[k] = target.place(targetRun, position);
                lengths[k] = Math.min(end, targetEnd) - position;
                position += lengths[k];
                run += position == end ? 1 : 0;
                targetRun += position == targetEnd ? 1 : 0;
            }
            count = k;
        }
    }
}

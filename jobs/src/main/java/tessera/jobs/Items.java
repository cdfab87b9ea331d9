package tessera.jobs;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;

/**
 * The items of {@code each}: every combination of the sources' values, with the last source changing fastest. A thread
 * reads ahead, so jobs start while the first source is still being written, and that source may be of any length.
 */
final class Items implements AutoCloseable {
    private static final int READ_AHEAD = 1 << 14;
    private static final Pattern TAB = Pattern.compile("\t");

    private final EachPlan plan;
    private final BlockingQueue<Item> ready = new ArrayBlockingQueue<>(READ_AHEAD);
    private final Thread reader;
    private volatile List<String> names = List.of();
    private volatile @Nullable String error;
    private volatile boolean ended;
    private long count;

    Items(EachPlan plan) {
        this.plan = plan;
        reader = Thread.ofPlatform().daemon().name("items").start(this::read);
    }

    /** The next item, if it has been read. */
    Optional<Item> poll() {
        return Optional.ofNullable(ready.poll());
    }

    boolean isExhausted() {
        return ended && ready.isEmpty();
    }

    /** How many items are still to be polled, or −1 while that is unknown. */
    int remaining() {
        return ended ? ready.size() : -1;
    }

    /** The names in the header, known once there is an item. */
    List<String> names() {
        return names;
    }

    /** Why the items ended early, if they did. */
    Optional<String> error() {
        return Optional.ofNullable(error);
    }

    private void read() {
        try (Source.Reader first = plan.sources().getFirst().open()) {
            var header = new ArrayList<>(header(first));
            var others = new ArrayList<List<List<String>>>();
            for (Source source : plan.sources().subList(1, plan.sources().size())) {
                try (Source.Reader values = source.open()) {
                    header.addAll(header(values));
                    others.add(all(values));
                }
            }
            names = List.copyOf(header);
            Optional<String> value = first.next();
            if (value.isEmpty() && others.stream().anyMatch(rows -> !rows.isEmpty())) {
                combine(List.of(""), others);
            }
            for (; value.isPresent(); value = first.next()) {
                combine(columns(value.get()), others);
            }
        } catch (TesseraException e) {
            error = e.getMessage();
        } catch (IOException e) {
            error = "Cannot read the items: " + e.getMessage() + ".";
        } catch (InterruptedException _) {
            // The job is over, and nobody wants more items.
        } catch (RuntimeException | Error e) {
            error = "Cannot read the items: " + e + ".";
        } finally {
            ended = true;
        }
    }

    private List<String> header(Source.Reader source) throws IOException {
        return plan.header() ? source.next().map(this::columns).orElse(List.of()) : List.of();
    }

    private List<List<String>> all(Source.Reader source) throws IOException {
        var rows = new ArrayList<List<String>>();
        for (Optional<String> value = source.next(); value.isPresent(); value = source.next()) {
            rows.add(columns(value.get()));
        }
        return rows;
    }

    /** As in GNU Parallel, an empty source beside others counts as one empty value. */
    private void combine(List<String> values, List<List<List<String>>> others) throws InterruptedException {
        if (others.isEmpty()) {
            ready.put(new Item(++count, plan.withoutArguments() ? List.of() : values));
            return;
        }
        for (List<String> more : others.getFirst().isEmpty() ? List.of(List.of("")) : others.getFirst()) {
            combine(Stream.concat(values.stream(), more.stream()).toList(), others.subList(1, others.size()));
        }
    }

    /** A header alone splits at tabs; only a given separator also trims. */
    private List<String> columns(String value) {
        return plan.separator()
                .map(separator ->
                        Stream.of(separator.split(value, -1)).map(String::strip).toList())
                .orElseGet(() -> plan.header() ? List.of(TAB.split(value, -1)) : List.of(value));
    }

    @Override
    public void close() {
        reader.interrupt();
    }
}

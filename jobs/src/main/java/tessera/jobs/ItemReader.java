package tessera.jobs;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;
import tessera.jobs.shell.Item;

/**
 * Makes the items of {@link Each} from its sources. A thread reads ahead, so jobs start while the first source is still
 * being written, and that source may be of any length. The other sources are held in memory.
 */
final class ItemReader implements AutoCloseable {
    private static final int READ_AHEAD = 1 << 14;
    private static final Pattern TAB = Pattern.compile("\t");

    /** As in GNU Parallel, an empty source beside others counts as one empty value. */
    private static final List<String> EMPTY_ROW = List.of("");

    private final EachSettings settings;
    private final BlockingQueue<Item> ready;
    private final Thread thread;
    private final List<String> header = new ArrayList<>();
    private final List<List<String>> batch = new ArrayList<>();
    private volatile @Nullable TesseraException error;
    private volatile boolean ended;
    private long count;

    ItemReader(EachSettings settings) {
        this.settings = settings;
        ready = new LinkedBlockingQueue<>(settings.needsTotal() ? Integer.MAX_VALUE : READ_AHEAD);
        thread = Thread.ofPlatform().daemon().name("items").start(this::run);
    }

    /** The next item, if it has been read. */
    Optional<Item> poll() {
        return Optional.ofNullable(ready.poll());
    }

    boolean isExhausted() {
        return ended && ready.isEmpty();
    }

    /** The number of all items, once it is known. */
    OptionalLong total() {
        return ended ? OptionalLong.of(count) : OptionalLong.empty();
    }

    /** Why the items ended early, if they did. */
    Optional<TesseraException> error() {
        return Optional.ofNullable(error);
    }

    private void run() {
        try {
            read();
        } catch (TesseraException e) {
            error = e;
        } catch (InterruptedException _) {
            // The run is over, and needs no more items.
        } catch (RuntimeException | Error e) {
            error = new TesseraException("Cannot read the items: " + e + ".", e);
        } finally {
            ended = true;
        }
    }

    private void read() throws InterruptedException {
        var chains = new ArrayList<List<ItemSource>>();
        for (ItemSource source : settings.sources) {
            if (chains.isEmpty() || !source.isLinked() || settings.recycles) {
                chains.add(new ArrayList<>());
            }
            chains.getLast().add(source);
        }
        try (var first = new LinkedSources(chains.getFirst())) {
            var others = new ArrayList<List<List<String>>>();
            for (List<ItemSource> chain : chains.subList(1, chains.size())) {
                try (var sources = new LinkedSources(chain)) {
                    others.add(sources.rows().toList());
                }
            }
            int longest = others.stream().mapToInt(List::size).max().orElse(0);
            others.replaceAll(rows -> rows.isEmpty() ? List.of(EMPTY_ROW) : rows);
            Optional<List<String>> row =
                    first.next().or(() -> Optional.of(EMPTY_ROW).filter(_ -> longest > 0));
            var recycled = new ArrayList<List<String>>();
            long index = 0;
            for (; row.isPresent(); row = first.next(), index++) {
                combine(row.get(), others, index);
                if (index < longest) {
                    recycled.add(row.get());
                }
            }
            for (; settings.recycles && index < longest; index++) {
                combine(recycled.get((int) index % recycled.size()), others, index);
            }
        }
        if (!batch.isEmpty()) {
            emit();
        }
    }

    /** Extends a row of the first source by every row of the others, or if they are recycled by those at its index. */
    private void combine(List<String> values, List<List<List<String>>> others, long index) throws InterruptedException {
        if (others.isEmpty()) {
            batch.add(values);
            if (batch.size() >= settings.itemsPerJob.orElse(1)) {
                emit();
            }
            return;
        }
        List<List<String>> rows = others.getFirst();
        for (List<String> more : settings.recycles ? List.of(rows.get((int) (index % rows.size()))) : rows) {
            combine(Stream.concat(values.stream(), more.stream()).toList(), others.subList(1, others.size()), index);
        }
    }

    private void emit() throws InterruptedException {
        ready.put(new Item(++count, header, settings.itemsPerJob.orElse(1) == 0 ? List.of() : List.copyOf(batch), 1));
        batch.clear();
    }

    /** A header alone splits at tabs; only a given separator also trims. */
    private List<String> columns(String value) {
        return settings.separator
                .map(separator ->
                        Stream.of(separator.split(value, -1)).map(String::strip).toList())
                .orElseGet(() -> settings.hasHeader ? List.of(TAB.split(value, -1)) : List.of(value));
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    /** Sources that are read side by side, until the shortest ends. Opening them adds their names to the header. */
    private final class LinkedSources implements AutoCloseable {
        private final List<ItemSource.Values> open = new ArrayList<>();
        private boolean started;
        private boolean finished;

        LinkedSources(List<ItemSource> sources) {
            for (ItemSource source : sources) {
                open.add(source.open(settings.delimiter));
                if (settings.hasHeader) {
                    open.getLast().next().map(ItemReader.this::columns).ifPresent(header::addAll);
                }
            }
        }

        Optional<List<String>> next() {
            if (finished) {
                return Optional.empty();
            }
            var row = new ArrayList<String>();
            boolean any = false;
            for (ItemSource.Values values : open) {
                Optional<String> value = values.next();
                row.addAll(value.map(ItemReader.this::columns).orElse(EMPTY_ROW));
                any |= value.isPresent();
                finished |= value.isEmpty();
            }
            boolean exists = !finished || (any && !started);
            started = true;
            return exists ? Optional.of(row) : Optional.empty();
        }

        Stream<List<String>> rows() {
            return Stream.generate(this::next).takeWhile(Optional::isPresent).map(Optional::get);
        }

        @Override
        public void close() {
            open.forEach(ItemSource.Values::close);
        }
    }
}

package tessera.launch.command;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Unmatched;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.jobs.Each;
import tessera.jobs.ItemSource;
import tessera.jobs.Slots;
import tessera.launch.frame.DistinctFiles;
import tessera.launch.frame.ExitStatus;
import tessera.launch.frame.RankCommand;
import tessera.launch.frame.Terminal;
import tessera.launch.frame.UsageException;

/** {@code tessera each}. */
@Command(
        name = "each",
        description = "Run a shell command for each input line on all ranks, as GNU Parallel does.",
        footer = {
            "",
            "Options go before COMMAND. In it, {} is the item, {.} lacks the extension, {/} is the file name,",
            "{//} the folder, {/.} the bare name, {#} the job's number, {%%} its slot, and {1} or {name} a column.",
            "",
            "Example:",
            "  tessera each -k gzip -t {} ::: *.gz"
        },
        exitCodeList = {
            "0:all jobs succeeded",
            "1-100:that many jobs failed (2 also: wrong usage)",
            "101:more did",
            "141:standard output was closed or full",
            "255:the items, the job log or the scratch folder could not be used"
        })
public final class EachCommand extends RankCommand {
    private static final List<String> SOURCE_MARKS = List.of(":::", "::::", ":::+", "::::+");

    @Parameters(
            paramLabel = "COMMAND",
            description = "The command, then any '::: ITEM...' or ':::: FILE...'; with + after the colons, a source is"
                    + " paired with the one before. By default, items are lines of standard input.")
    private List<String> words = new ArrayList<>();

    @Option(
            names = {"-a", "--arg-file"},
            paramLabel = "FILE",
            description = "Take items from the lines of a file.")
    private List<String> files = new ArrayList<>();

    @Option(
            names = {"-0", "--null"},
            description = "Items in files end in a NUL byte, as those of find -print0 do.")
    private boolean nulDelimited;

    @Option(
            names = {"--link", "--xapply"},
            description = "Take one value from each source, in place of every combination.")
    private boolean link;

    @Option(
            names = {"-C", "--colsep"},
            paramLabel = "REGEX",
            description = "Split each item into columns.")
    private @Nullable String separator;

    @Option(names = "--header", paramLabel = ":", description = "The first item of each source names its columns.")
    private @Nullable String header;

    @Option(
            names = {"-N", "--max-replace-args"},
            paramLabel = "N",
            description = "Give each job up to N items. With 0, run a job for each item, but without it.")
    private @Nullable Integer itemsPerJob;

    @Option(
            names = {"-j", "--jobs", "-P", "--max-procs"},
            paramLabel = "N",
            description = "Jobs at once on each node: N, +N or -N from its cores, N%% of them, or 0 for very many.")
    private @Nullable String jobs;

    @Option(
            names = {"-k", "--keep-order"},
            description = "Print in the order of the items.")
    private boolean keepOrder;

    @Option(names = "--tag", description = "Put the item before each line of output.")
    private boolean tag;

    @Option(
            names = {"--dry-run", "--dryrun"},
            description = "Print the commands without running them.")
    private boolean dryRun;

    @Option(
            names = {"--results", "--res"},
            paramLabel = "FOLDER",
            description = "Store each job's output in files.")
    private @Nullable String results;

    @Unmatched
    private List<String> unknownOptions = new ArrayList<>();

    @Mixin
    private LongRunOptions longRun = new LongRunOptions();

    @Override
    protected void configure(CommandLine parser) {
        parser.setStopAtPositional(true).setOverwrittenOptionsAllowed(true);
    }

    @Override
    protected void prepare() {
        // The parser takes an option that looks like a number for the start of the command.
        String first = Stream.concat(unknownOptions.stream(), words.stream())
                .findFirst()
                .orElse("");
        if (first.startsWith("-")) {
            throw new UsageException("Unknown option: '" + first.split(" ", 2)[0]
                    + "'. If it is GNU Parallel's, it is not among those that tessera each takes.");
        }
        if (command().isBlank()) {
            throw new UsageException("Give a command. To run each item as a command line, use: eval {}");
        }
        if (header != null && !header.equals(":")) {
            throw new UsageException("--header takes a colon, which stands for the first line.");
        }
        try {
            each().check();
        } catch (PatternSyntaxException e) {
            throw new UsageException(
                    "-C takes a regular expression, and '" + separator + "' is none: " + e.getDescription() + ".");
        } catch (TesseraException e) {
            throw new UsageException(e);
        }
        List<Path> inputs = Stream.concat(files.stream(), words.stream().skip(nextMark(0)))
                .filter(word -> longRun.logFile().isPresent() && !word.isEmpty())
                .map(Path::of)
                .filter(Files::isRegularFile)
                .toList();
        DistinctFiles.require(inputs, longRun.logFile().stream().toList());
    }

    @Override
    protected ExitStatus run(Communicator world, Terminal terminal) {
        return new ExitStatus(each().run(world).exitStatus());
    }

    private Each each() {
        Each each = longRun.applyTo(Each.of(command()));
        List<ItemSource> sources = sources();
        each = sources.isEmpty() ? each : each.over(sources.toArray(ItemSource[]::new));
        each = nulDelimited ? each.withNulDelimiter() : each;
        each = link ? each.withLinkedSources() : each;
        each = separator == null ? each : each.withColumnSeparator(separator);
        each = header == null ? each : each.withHeader();
        each = itemsPerJob == null ? each : each.withItemsPerJob(itemsPerJob);
        each = jobs == null ? each : each.withSlots(slots(jobs));
        each = keepOrder ? each.withKeepOrder() : each;
        each = tag ? each.withTags() : each;
        each = dryRun ? each.withDryRun() : each;
        return results == null ? each : each.withResults(results);
    }

    private String command() {
        return String.join(" ", words.subList(0, nextMark(0)));
    }

    private List<ItemSource> sources() {
        var sources = new ArrayList<ItemSource>();
        files.forEach(file -> sources.add(ItemSource.lines(Path.of(file))));
        for (int at = nextMark(0); at < words.size(); at = nextMark(at + 1)) {
            String mark = words.get(at);
            List<String> given = words.subList(at + 1, nextMark(at + 1));
            Stream<ItemSource> marked = mark.startsWith("::::")
                    ? given.stream().map(Path::of).map(ItemSource::lines)
                    : Stream.of(ItemSource.of(given));
            marked.forEach(source -> sources.add(mark.endsWith("+") ? source.linked() : source));
        }
        return sources;
    }

    private int nextMark(int from) {
        int at = from;
        while (at < words.size() && !SOURCE_MARKS.contains(words.get(at))) {
            at++;
        }
        return at;
    }

    private static Slots slots(String text) {
        try {
            return Slots.parse(text);
        } catch (TesseraException _) {
            throw new UsageException("-j takes N, +N, -N, N% or 0, not '" + text + "'.");
        }
    }
}

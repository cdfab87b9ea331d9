package tessera.launch.command;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine;
import tessera.comm.Communicator;
import tessera.jobs.Each;
import tessera.jobs.EachPlan;
import tessera.jobs.Slots;
import tessera.jobs.Source;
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
            "{//} the folder, {/.} the bare name, {#} the job's number, and {1} or {name} a column.",
            "",
            "Example:",
            "  tessera each -k gzip -t {} ::: *.gz"
        },
        exitCodeList = {
            "0:all jobs succeeded",
            "1-100:that many jobs failed (2 also: wrong usage)",
            "101:more did",
            "255:the items cannot be read"
        })
public final class EachCommand extends RankCommand {
    private static final String WORDS = ":::";
    private static final String FILES = "::::";

    @Parameters(
            paramLabel = "COMMAND",
            description =
                    "The command, then any '::: ITEM...' or ':::: FILE...'. By default, items are lines of standard input.")
    private List<String> words = new ArrayList<>();

    @Option(
            names = {"-a", "--arg-file"},
            paramLabel = "FILE",
            description = "Take items from the lines of a file.")
    private List<String> files = new ArrayList<>();

    @Option(
            names = {"-C", "--colsep"},
            paramLabel = "REGEX",
            description = "Split each item into columns.")
    private @Nullable String separator;

    @Option(names = "--header", paramLabel = ":", description = "The first item of each source names its columns.")
    private @Nullable String header;

    @Option(names = "-N", paramLabel = "0", description = "Run the command once for each item, but without it.")
    private @Nullable Integer arguments;

    @Option(
            names = {"-j", "--jobs"},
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

    @Option(names = "--results", paramLabel = "FOLDER", description = "Store each job's output in files.")
    private @Nullable String results;

    @Override
    protected void configure(CommandLine parser) {
        parser.setStopAtPositional(true).setOverwrittenOptionsAllowed(true);
    }

    @Override
    protected void prepare() {
        var _ = plan();
    }

    @Override
    protected ExitStatus run(Communicator world, Terminal terminal) throws IOException {
        return new ExitStatus(Each.run(world, plan(), terminal.out()));
    }

    private EachPlan plan() {
        int length = nextMark(0);
        String command = String.join(" ", words.subList(0, length));
        if (command.isBlank()) {
            throw new UsageException("Give a command. To run each item as a command line, use: eval {}");
        }
        if (header != null && !header.equals(":")) {
            throw new UsageException("--header takes a colon, which stands for the first line.");
        }
        if (arguments != null && arguments != 0 && arguments != 1) {
            throw new UsageException("A job takes one item, or none with -N0; not " + arguments + ".");
        }
        if (results != null && (results.isEmpty() || results.matches("(?i)[^{]*\\.(csv|tsv|json)"))) {
            throw new UsageException("--results takes a folder, or a name with placeholders, not '" + results + "'.");
        }
        return new EachPlan(
                command,
                sources(length),
                Optional.ofNullable(separator).map(EachCommand::regex),
                header != null,
                arguments != null && arguments == 0,
                jobs == null ? Slots.DEFAULT : slots(jobs),
                keepOrder,
                tag,
                dryRun,
                Optional.ofNullable(results));
    }

    private List<Source> sources(int firstMark) {
        var sources = new ArrayList<Source>();
        files.forEach(file -> sources.add(new Source.Lines(file)));
        for (int mark = firstMark; mark < words.size(); mark = nextMark(mark + 1)) {
            List<String> given = words.subList(mark + 1, nextMark(mark + 1));
            switch (words.get(mark)) {
                case WORDS -> sources.add(new Source.Words(given));
                case FILES -> given.forEach(file -> sources.add(new Source.Lines(file)));
                default ->
                    throw new UsageException("Sources cannot be linked with " + words.get(mark)
                            + ". Put the pairs in a file, and split them with -C.");
            }
        }
        return sources.isEmpty() ? List.of(new Source.Lines("-")) : sources;
    }

    private int nextMark(int from) {
        int at = from;
        while (at < words.size()
                && !List.of(WORDS, FILES, WORDS + "+", FILES + "+").contains(words.get(at))) {
            at++;
        }
        return at;
    }

    private static Slots slots(String text) {
        try {
            return Slots.parse(text);
        } catch (IllegalArgumentException e) {
            throw new UsageException("-j takes N, +N, -N, N% or 0, not '" + text + "'.");
        }
    }

    private static Pattern regex(String text) {
        try {
            return Each.separator(text);
        } catch (PatternSyntaxException e) {
            throw new UsageException(
                    "-C takes a regular expression, and '" + text + "' is none: " + e.getDescription() + ".");
        }
    }
}

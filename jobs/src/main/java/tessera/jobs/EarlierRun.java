package tessera.jobs;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tessera.comm.TesseraException;
import tessera.jobs.shell.ByteStrings;
import tessera.jobs.shell.CommandTemplate;
import tessera.jobs.shell.Item;
import tessera.table.text.Excerpt;

/**
 * Decides from a job log which jobs a resumed run skips. As in GNU Parallel, jobs are matched by number, so the command may
 * be mended between runs. But if a logged command turns up under another number, or a number was logged with another item,
 * skipping by number would leave some items undone and run others twice.
 */
final class EarlierRun {
    /** GNU Parallel quotes some values differently. */
    private static final Pattern QUOTES = Pattern.compile("['\"\\\\]");

    private final boolean repeatsFailures;
    private final Consumer<String> notes;
    private final Map<Long, JobLog.Entry> entries = new HashMap<>();
    private final Set<String> commands = new HashSet<>();

    /** The logged commands whose numbers now belong to other commands. */
    private final Set<String> displaced = new HashSet<>();

    private boolean noted;
    private long skippedFailures;

    EarlierRun(List<JobLog.Entry> log, boolean repeatsFailures, Consumer<String> notes) {
        this.repeatsFailures = repeatsFailures;
        this.notes = notes;
        for (JobLog.Entry entry : log) {
            entries.merge(entry.job(), entry, (old, later) -> old.succeeded() ? old : later);
            commands.add(unquoted(entry.command()));
        }
    }

    /** Whether to skip an item. They must be asked for in order. Throws if the items have shifted since the log was made. */
    boolean hasDone(Item item, CommandTemplate template) {
        JobLog.Entry entry = entries.get(item.number());
        boolean done = entry != null && (entry.succeeded() || !repeatsFailures);
        if ((entry != null || !displaced.isEmpty()) && !template.usesSlot()) {
            String shown = template.shown(item);
            String command = unquoted(shown);
            boolean changed = entry != null && !unquoted(entry.command()).equals(command);
            if (entry == null ? displaced.contains(command) : changed && commands.contains(command)) {
                throw itemsChanged(item, shown, "is logged under another number");
            }
            if (entry != null && changed && done && hadOtherItem(unquoted(entry.command()), command, template)) {
                throw itemsChanged(item, shown, "the log has " + excerpt(entry.command()) + " for it");
            }
            if (entry != null && changed) {
                displaced.add(unquoted(entry.command()));
                if (done && !noted) {
                    noted = true;
                    notes.accept("Job " + item.number() + " is skipped, though the job log has another command for it: "
                            + excerpt(entry.command()) + ".");
                }
            }
        }
        if (done && entry != null && !entry.succeeded()) {
            skippedFailures++;
        }
        return done;
    }

    /** Whether a logged command has the form of the template, but lacks a word of the present command. */
    private static boolean hadOtherItem(String logged, String command, CommandTemplate template) {
        String form = template.fixedParts().stream()
                .map(part -> Pattern.quote(withoutQuotes(part)))
                .collect(Collectors.joining(".*", "(?s)", ""));
        return Pattern.matches(form, logged)
                && !Stream.of(command.split("\\s+", -1))
                        .allMatch(word -> Pattern.compile("(?<!\\w)" + Pattern.quote(word) + "(?!\\w)")
                                .matcher(logged)
                                .find());
    }

    private static TesseraException itemsChanged(Item item, String command, String evidence) {
        return new TesseraException("The items have changed since the job log was written: " + excerpt(command)
                + " is now job " + item.number() + ", and " + evidence
                + ". Give the same items in the same order, with any new ones at the end.");
    }

    /** How many of the skipped jobs had failed. */
    long skippedFailures() {
        return skippedFailures;
    }

    private static String unquoted(String command) {
        return withoutQuotes(command).strip();
    }

    private static String withoutQuotes(String text) {
        return QUOTES.matcher(text).replaceAll("");
    }

    private static String excerpt(String command) {
        return "`" + Excerpt.of(ByteStrings.text(command)) + "`";
    }
}

package tessera.jobs;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What {@code tessera each} was asked to do.
 *
 * @param command a shell command with placeholders
 * @param sources a job runs for every combination of their values
 * @param separator what splits a value into columns
 * @param header whether each source's first value names its columns
 * @param withoutArguments whether the items only count the jobs
 * @param results where to store each job's output in place of printing it
 */
public record EachPlan(
        String command,
        List<Source> sources,
        Optional<Pattern> separator,
        boolean header,
        boolean withoutArguments,
        Slots slots,
        boolean keepOrder,
        boolean tag,
        boolean dryRun,
        Optional<String> results) {}

package tessera.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.TesseraException;
import tessera.comm.farm.Codec;
import tessera.comm.farm.Failure;

/** One run of {@link Groups#apply}: a table for each group, and the joining of them into one. */
final class GroupTables {
    private final Groups groups;
    private final Table table;
    private final Communicator world;
    private final Outcome[] outcomes;

    /** Applies the function to all groups. Collective. */
    GroupTables(Groups groups, Groups.Function function, BiFunction<Group, String, Table> fallback) {
        this.groups = groups;
        table = groups.table();
        world = table.communicator();
        outcomes = groups.map(
                        group -> succeeded(function.apply(group)),
                        (group, failure) -> outcome(fallback.apply(group, failure.cause()), Optional.of(failure)),
                        new Codec<>(Outcome::pack, Outcome::unpack))
                .toArray(Outcome[]::new);
    }

    private static Outcome succeeded(Table rows) {
        if (rows.communicator().size() > 1) {
            throw new TesseraException("A group's result must be a table on one rank. Build it with group.result().");
        }
        return outcome(rows, Optional.empty());
    }

    private static Outcome outcome(Table rows, Optional<Failure> failure) {
        return new Outcome(rows.names(), rows.columns(), failure);
    }

    /** Collective. */
    GroupResults joined() {
        Outcome pattern = firstWithColumns();
        for (int group = 0; group < outcomes.length; group++) {
            Outcome outcome = outcomes[group];
            if (!outcome.names().isEmpty() && !outcome.fits(pattern)) {
                outcomes[group] = Outcome.failed(outcome.failure()
                        .orElse(new Failure(
                                "",
                                "Its result has the columns " + outcome.headings() + ", but the first group's has "
                                        + pattern.headings() + ".")));
            }
        }
        return new GroupResults(join(pattern), groups.count(), failures());
    }

    /** The columns of the first result in key order that has any. */
    private Outcome firstWithColumns() {
        Optional<Outcome> mine = Stream.of(outcomes)
                .filter(outcome -> !outcome.names().isEmpty())
                .findFirst();
        int finder = world.allreduce(mine.isPresent() ? world.rank() : world.size() - 1, Op.MIN);
        return Outcome.unpack(world.broadcastBytes(
                mine.orElse(Outcome.failed(new Failure("", ""))).withoutRows().pack(), finder));
    }

    private Table join(Outcome pattern) {
        int rows = 0;
        for (Outcome outcome : outcomes) {
            rows = Math.addExact(rows, outcome.rowCount());
        }
        var keyRows = new int[rows];
        for (int group = 0, at = 0; group < outcomes.length; at += outcomes[group++].rowCount()) {
            Arrays.fill(keyRows, at, at + outcomes[group].rowCount(), groups.start(group));
        }
        Table.Builder result = Table.builder(world);
        for (String key : groups.keys()) {
            if (!pattern.names().contains(key)) {
                result.add(key, table.column(key).take(keyRows));
            }
        }
        for (int j = 0; j < pattern.names().size(); j++) {
            var parts = new ArrayList<>(List.of(pattern.columns().get(j)));
            for (Outcome outcome : outcomes) {
                if (outcome.rowCount() > 0) {
                    parts.add(outcome.columns().get(j));
                }
            }
            result.add(pattern.names().get(j), Column.concat(parts));
        }
        return result.build();
    }

    private List<Failure> failures() {
        var mine = new ArrayList<Failure>();
        for (int group = 0; group < outcomes.length; group++) {
            Optional<Failure> failure = outcomes[group].failure();
            if (failure.isPresent()) {
                mine.add(failure.get().withKey(Group.describe(table, groups.keys(), groups.start(group))));
            }
        }
        return groups.gatherFailures(mine);
    }
}

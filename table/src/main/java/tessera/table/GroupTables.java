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
import tessera.comm.job.Settings;

/** One run of {@link Groups#apply}: a table for each group, and the joining of them into one. */
final class GroupTables {
    private final Groups groups;
    private final Table table;
    private final Communicator world;
    private final Packing packing;
    private final GroupOutput[] outputs;

    /** Applies the function to all groups. Collective. */
    GroupTables(Groups groups, Groups.Function function, BiFunction<Group, String, Table> fallback) {
        this.groups = groups;
        table = groups.table();
        world = table.communicator();
        packing = new Packing(table.columns());
        outputs = groups.map(
                        group -> succeeded(function.apply(group)),
                        (group, failure) -> output(
                                fallback.apply(
                                        group,
                                        failure.worded(Settings.current().wording())
                                                .problem()),
                                Optional.of(failure)),
                        new Codec<>(output -> output.pack(packing), bytes -> GroupOutput.unpack(bytes, packing)))
                .toArray(GroupOutput[]::new);
    }

    private static GroupOutput succeeded(Table rows) {
        if (rows.communicator().size() > 1) {
            throw new TesseraException("A group's result must be a table on one rank. Build it with group.result().");
        }
        return output(rows, Optional.empty());
    }

    private static GroupOutput output(Table rows, Optional<Failure> failure) {
        return new GroupOutput(rows.names(), rows.columns(), failure);
    }

    /** Collective. */
    GroupResults joined() {
        GroupOutput pattern = firstWithColumns();
        for (int group = 0; group < outputs.length; group++) {
            GroupOutput output = outputs[group];
            if (!output.names().isEmpty() && !output.hasColumnsOf(pattern)) {
                outputs[group] = GroupOutput.failed(output.failure()
                        .orElse(new Failure(
                                "",
                                "Its result has the columns " + output.headings() + ", but the first group's has "
                                        + pattern.headings() + ".")));
            }
        }
        return new GroupResults(join(pattern), groups.count(), failures());
    }

    /** The columns of the first result in key order that has any. */
    private GroupOutput firstWithColumns() {
        Optional<GroupOutput> mine =
                Stream.of(outputs).filter(output -> !output.names().isEmpty()).findFirst();
        int finder = world.allreduce(mine.isPresent() ? world.rank() : world.size() - 1, Op.MIN);
        return GroupOutput.unpack(
                world.broadcastBytes(
                        mine.orElse(GroupOutput.failed(new Failure("", "")))
                                .withoutRows()
                                .pack(packing),
                        finder),
                packing);
    }

    private Table join(GroupOutput pattern) {
        int rows = 0;
        for (GroupOutput output : outputs) {
            rows = Math.addExact(rows, output.rowCount());
        }
        var keyRows = new int[rows];
        for (int group = 0, at = 0; group < outputs.length; at += outputs[group++].rowCount()) {
            Arrays.fill(keyRows, at, at + outputs[group].rowCount(), groups.start(group));
        }
        Table.Builder result = Table.builder(world);
        for (String key : groups.keys()) {
            if (!pattern.names().contains(key)) {
                result.add(key, table.column(key).take(keyRows));
            }
        }
        for (int j = 0; j < pattern.names().size(); j++) {
            var parts = new ArrayList<>(List.of(pattern.columns().get(j)));
            for (GroupOutput output : outputs) {
                if (output.rowCount() > 0) {
                    parts.add(output.columns().get(j));
                }
            }
            result.add(pattern.names().get(j), Column.concat(parts));
        }
        return result.build();
    }

    private List<Failure> failures() {
        var mine = new ArrayList<Failure>();
        for (int group = 0; group < outputs.length; group++) {
            Optional<Failure> failure = outputs[group].failure();
            if (failure.isPresent()) {
                mine.add(failure.get().withKey(Group.describe(table, groups.keys(), groups.start(group))));
            }
        }
        return groups.gatherFailures(mine);
    }
}

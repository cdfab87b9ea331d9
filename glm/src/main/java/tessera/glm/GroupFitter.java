package tessera.glm;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.comm.farm.Failure;
import tessera.glm.design.EmptySubsetException;
import tessera.glm.design.ModelFrame;
import tessera.glm.design.TooWideException;
import tessera.table.Group;
import tessera.table.Groups;

/**
 * Fits every group of a table. The ranks first fit one group each at a time, within their shares of the heap. Groups that are
 * too wide for that are fitted afterwards, one at a time, by all ranks together. So the widest group that can be fitted depends
 * on the memory of the whole job, and not on the number of ranks.
 */
final class GroupFitter {
    private final Glm glm;
    private final Groups groups;
    private final InferenceOptions options;
    private final int widestAlone;
    private final Communicator world;
    private final String[] columns;

    /** @param widestAlone the most columns of a design that one rank fits by itself */
    GroupFitter(Glm glm, Groups groups, InferenceOptions options, int widestAlone) {
        this.glm = glm.withKeys(groups.table().names(), groups.keys());
        this.groups = groups;
        this.options = options;
        this.widestAlone = widestAlone;
        world = groups.table().communicator();
        columns = this.glm.columns(groups.table().names()).stream()
                .map(groups.table()::resolve)
                .distinct()
                .toArray(String[]::new);
    }

    /** The results of this rank's groups, in key order, and none for a group outside the subset. Collective. */
    List<Optional<GroupFit>> fitAll() {
        var fits = new ArrayList<>(groups.map(
                this::fitAlone,
                (group, failure) -> Optional.of(GroupFit.failed(group, failure)),
                GroupFitCodec.OPTIONAL));
        int[] postponed = IntStream.range(0, fits.size())
                .filter(group -> fits.get(group).filter(GroupFit::isPostponed).isPresent())
                .toArray();
        int[] counts = world.allgather(postponed.length);
        for (int owner = 0; owner < counts.length; owner++) {
            for (int k = 0; k < counts[owner]; k++) {
                int group = owner == world.rank() ? postponed[k] : 0;
                fitTogether(owner, group).ifPresent(fit -> fits.set(group, Optional.of(fit)));
            }
        }
        return List.copyOf(fits);
    }

    private Optional<GroupFit> fitAlone(Group group) {
        try {
            ModelFrame frame = glm.frame(group.rows());
            return Optional.of(
                    glm.specification().coefficients(frame) > widestAlone
                            ? GroupFit.postponed(group)
                            : results(glm.fit(frame), 0).orElseThrow().of(group));
        } catch (TooWideException _) {
            return Optional.of(GroupFit.postponed(group));
        } catch (EmptySubsetException _) {
            return Optional.empty();
        }
    }

    /** Collective. Only the group's owner gets the result. */
    private Optional<GroupFit> fitTogether(int owner, int group) {
        try {
            GlmFit fit =
                    glm.withWidestReplicated(0).fit(groups.spread(owner, group).select(columns));
            return results(fit, owner).map(found -> found.of(groups.local(group)));
        } catch (TesseraException e) {
            return owner == world.rank()
                    ? Optional.of(groups.local(group)).map(own -> GroupFit.failed(own, Failure.of(own.toString(), e)))
                    : Optional.empty();
        }
    }

    private record Results(Inference inference, Optional<Model> model, List<LevelEffect> effects) {
        GroupFit of(Group group) {
            return new GroupFit(
                    group.key(),
                    Optional.of(inference),
                    Optional.empty(),
                    model.map(ModelJson::of).map(ModelJson::toLine),
                    effects);
        }
    }

    /** What is kept of a fit, on one of its ranks. No other gathers anything of size p². Collective. */
    private Optional<Results> results(GlmFit fit, int keeper) {
        Inference inference = options.infer(fit, () -> fit.covarianceOn(keeper));
        Optional<Model> model = Optional.empty();
        if (options.keepsModels() && fit.whyNoModel().isEmpty()) {
            boolean isWide =
                    fit.summary().coefficients().size() > glm.specification().widestReplicated();
            model = Optional.of(
                    glm.absorbsFactors()
                                    || glm.specification().penalty().isPresent()
                                    || (isWide && !options.savesCovariance())
                            ? fit.model()
                            : fit.model().withCovarianceOn(keeper));
        }
        List<LevelEffect> effects = options.keepsEffects() && fit.whyNoModel().isEmpty()
                ? LevelEffect.of(fit.effects().collect())
                : List.of();
        return fit.communicator().rank() == keeper
                ? Optional.of(new Results(inference, model, effects))
                : Optional.empty();
    }
}

package tessera.glm;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tessera.comm.TesseraException;
import tessera.dmat.local.Tile;
import tessera.glm.cluster.ClusteredCovariance;
import tessera.glm.design.ModelFrame;
import tessera.glm.formula.Role;
import tessera.glm.information.CoefficientMatrix;
import tessera.glm.information.RowScores;
import tessera.glm.information.SandwichMeat;
import tessera.glm.level.Levels;

/**
 * The clusters of a fit of any kind, and the standard errors that they give.
 *
 * @param levels those of each kind, in the rows that have the scores
 * @param nestedLevels the levels but one of each absorbed factor that is nested in a kind of cluster
 */
record Clustering(List<Clusters.Kind> kinds, List<Levels> levels, long nestedLevels) {
    /** L, such that L Lᵀ is the covariance, and what the summary says of it. */
    record Errors(CoefficientMatrix root, Clusters part) {
        List<String> notes() {
            return part.wasIndefinite()
                    ? List.of("The two-way clustered covariance was not positive semidefinite, as is common with few"
                            + " clusters. Its negative eigenvalues were set to 0.")
                    : List.of();
        }
    }

    /** That of a fit whose rows stay where they are, if it has one. Collective. */
    static Optional<Clustering> of(ModelFrame frame) {
        List<GroupingFactor> clusters = GroupingFactor.of(frame, Role.CLUSTER, List.of());
        if (clusters.isEmpty()) {
            return Optional.empty();
        }
        List<Levels> levels = clusters.stream().map(GroupingFactor::levels).toList();
        return Optional.of(new Clustering(kinds(clusters, levels), levels, 0));
    }

    /** @param levels those of each in the rows used */
    static List<Clusters.Kind> kinds(List<GroupingFactor> clusters, List<Levels> levels) {
        var kinds = new ArrayList<Clusters.Kind>();
        for (int k = 0; k < clusters.size(); k++) {
            kinds.add(new Clusters.Kind(clusters.get(k).name(), levels.get(k).count()));
            if (kinds.getLast().count() == 1) {
                throw new TesseraException(kinds.getLast().name()
                        + " has one value in the rows used, and clustered standard errors need at least two clusters.");
            }
        }
        return List.copyOf(kinds);
    }

    /**
     * With the factor G / (G − 1) · (n − 1) / (n − K). Collective.
     *
     * @param scores empty if the fit has no standard errors
     * @param rank that of the whole model. K is that less the nested levels, but counts the slopes and a constant at least.
     */
    Errors errors(Optional<RowScores> scores, int coefficients, long n, long rank) {
        if (scores.isEmpty() || scores.get().root().rows() == 0 || n <= rank) {
            return new Errors(
                    CoefficientMatrix.replicated(Tile.zeros(coefficients, 1).fill(Double.NaN)),
                    new Clusters(kinds, false));
        }
        SandwichMeat.Root root = ClusteredCovariance.of(levels, scores.get());
        var part = new Clusters(kinds, root.wasIndefinite());
        long parameters =
                Math.max(rank - nestedLevels, Math.min(rank, scores.get().root().rows() + 1L));
        double factor = (1 + 1.0 / (double) part.degreesOfFreedom()) * (double) (n - 1) / (double) (n - parameters);
        return new Errors(root.matrix().times(Math.sqrt(factor)), part);
    }
}

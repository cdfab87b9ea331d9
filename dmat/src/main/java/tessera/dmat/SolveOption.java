package tessera.dmat;

import tessera.comm.Remedy;

/** The other ways to solve a system that a {@link Remedy} may name. */
public enum SolveOption implements Remedy.Option {
    MINIMUM_NORM;

    @Override
    public String inJava(String value) {
        return "solveMinimumNorm (lmFit drops dependent columns instead)";
    }
}

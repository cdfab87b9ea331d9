package tessera.glm.formula;

import tessera.comm.TesseraException;

/** A formula that cannot be understood. The message shows the formula with a caret under the place. */
final class FormulaException extends TesseraException {
    /** How many characters of a long formula are shown on each side of the place. */
    private static final int CONTEXT = 50;

    private final int position;

    FormulaException(String problem, String formula, int position) {
        super(problem + "\n" + excerpt(formula, position));
        this.position = position;
    }

    /** The index of the place in the formula's text; its length if the formula ends too soon. */
    int position() {
        return position;
    }

    private static String excerpt(String formula, int position) {
        int from = Math.max(0, position - CONTEXT);
        int to = Math.min(formula.length(), position + CONTEXT);
        String before = "  " + (from > 0 ? "..." : "") + formula.substring(from, position);
        String line = before + formula.substring(position, to) + (to < formula.length() ? "..." : "");
        return line.replaceAll("\\p{Cntrl}", " ") + "\n" + " ".repeat(before.codePointCount(0, before.length())) + "^";
    }
}

package tessera.dmat;

import tessera.dmat.view.View;

/** Whether an operand is read as its transpose, which costs no copy. */
public enum Transpose {
    NO,
    YES;

    View of(View a) {
        return this == YES ? a.t() : a;
    }
}

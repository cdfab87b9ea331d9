package tessera.launch.shell;

import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFile.StackMapsOption;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.Label;
import java.lang.classfile.attribute.StackMapTableAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.constant.ClassDesc;
import java.util.HashSet;
import java.util.Set;

/** Lets Ctrl-C end the user's own loops. A thread cannot be killed, and one that never ended would cost all the data. */
final class InterruptibleLoops {
    private static final ClassDesc WORKSPACE = ClassDesc.of(Workspace.class.getName());

    private InterruptibleLoops() {}

    /** The class, with a call of {@link Workspace#heedInterrupt} before each jump backwards. */
    static byte[] makeStoppable(byte[] classFile) {
        var format = ClassFile.of(StackMapsOption.DROP_STACK_MAPS);
        return format.transformClass(format.parse(classFile), ClassTransform.transformingMethods((method, part) -> {
            if (part instanceof CodeModel code) {
                method.withCode(copy -> copyWithCalls(code, copy));
            } else {
                method.with(part);
            }
        }));
    }

    private static void copyWithCalls(CodeModel code, CodeBuilder copy) {
        Set<Label> passed = new HashSet<>();
        for (CodeElement element : code) {
            if (element instanceof LabelTarget place) {
                passed.add(place.label());
            } else if (element instanceof BranchInstruction jump && passed.contains(jump.target())) {
                copy.invokestatic(WORKSPACE, "heedInterrupt", MTD_void);
            }
            copy.with(element);
        }
        // The calls change no frame. To work the frames out anew would take classes that are not loaded yet.
        code.findAttribute(Attributes.stackMapTable())
                .ifPresent(frames -> copy.with(StackMapTableAttribute.of(frames.entries())));
    }
}

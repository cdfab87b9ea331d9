package tessera.launch.shell;

import java.util.Base64;
import java.util.List;
import java.util.Map;
import jdk.jshell.spi.ExecutionControl;
import jdk.jshell.spi.ExecutionControlProvider;
import jdk.jshell.spi.ExecutionEnv;
import tessera.comm.TesseraException;
import tessera.launch.shell.Instruction.Kind;

/** What JShell calls to load the classes that it has compiled and to run a line. It has all ranks do so. */
final class RankExecutionControl implements ExecutionControl, ExecutionControlProvider {
    private final ShellRanks ranks;

    RankExecutionControl(ShellRanks ranks) {
        this.ranks = ranks;
    }

    @Override
    public void load(ClassBytecodes[] classes) throws ClassInstallException {
        try {
            for (ClassBytecodes compiled : classes) {
                String code =
                        Base64.getEncoder().encodeToString(InterruptibleLoops.makeStoppable(compiled.bytecodes()));
                ranks.perform(new Instruction(Kind.LOAD, compiled.name(), code));
            }
        } catch (TesseraException e) {
            System.err.println(e.getMessage());
            throw new ClassInstallException(e.getMessage(), new boolean[classes.length]);
        }
    }

    @Override
    public String invoke(String className, String method) throws UserException {
        try {
            ranks.perform(new Instruction(Kind.RUN, className, method));
        } catch (TesseraException e) {
            throw new UserException(String.valueOf(e.getMessage()), "", new StackTraceElement[0]);
        }
        try {
            List<String> texts = ranks.perform(new Instruction(Kind.KEEP, className, ""));
            boolean alike = texts.stream().allMatch(text -> text.isEmpty() || text.equals(texts.getFirst()));
            return texts.getFirst() + (alike ? "" : " (on rank 0; the ranks differ)");
        } catch (TesseraException e) {
            return "(cannot be shown: " + e.getMessage() + ")";
        }
    }

    /** JShell answers this by compiling the class under a new name. */
    @Override
    public void redefine(ClassBytecodes[] classes) throws NotImplementedException {
        throw new NotImplementedException("redefine");
    }

    @Override
    public String varValue(String className, String name) throws NotImplementedException {
        throw new NotImplementedException("varValue");
    }

    @Override
    public void stop() throws NotImplementedException {
        throw new NotImplementedException("stop");
    }

    @Override
    public Object extensionCommand(String command, Object argument) throws NotImplementedException {
        throw new NotImplementedException(command);
    }

    /** The ranks have Tessera's libraries already. */
    @Override
    public void addToClasspath(String path) {}

    @Override
    public void close() {}

    @Override
    public String name() {
        return "ranks";
    }

    @Override
    public ExecutionControl generate(ExecutionEnv environment, Map<String, String> parameters) {
        return this;
    }
}

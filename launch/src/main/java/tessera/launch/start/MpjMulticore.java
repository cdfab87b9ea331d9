package tessera.launch.start;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import tessera.comm.TesseraException;

/**
 * Starts a job on MPJ Express's multicore device. All that mpjrun does for it is to start a JVM with MPJ's multicore
 * starter, and then spoil that JVM's input, output, arguments and exit status. So this starts that JVM itself.
 */
final class MpjMulticore {
    private MpjMulticore() {}

    static int run(Job job) throws IOException, InterruptedException {
        var home = MpjHome.require();
        hostName();
        List<String> command = new ArrayList<>(List.of(Installation.java()));
        command.addAll(Installation.jvmOptions(1));
        command.addAll(List.of(
                "-cp",
                home.classPath("smpdev.jar", "xdev.jar", "mpjbuf.jar", "loader2.jar", "starter.jar", "mpiExp.jar"),
                "runtime.starter.MulticoreStarter",
                System.getProperty("user.dir"),
                Integer.toString(job.ranksOn(1)),
                "smpdev",
                "useLocalLoader",
                "EMPTY", // no class path beyond the jar's own
                Installation.jar().toString()));
        command.addAll(job.arguments());

        var child = new Child(home.starter(command).inheritIO());
        int status = child.waitFor();
        if (Child.wasKilled(status) && !child.wasStopped()) {
            System.err.println(Child.obituary("The process that held the ranks", status));
        }
        return status;
    }

    /** This host's name, which MPJ Express cannot run without. */
    static String hostName() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            throw new TesseraException(
                    "MPJ Express needs this host's name to resolve (" + e.getMessage() + "). Add it to /etc/hosts.", e);
        }
    }
}

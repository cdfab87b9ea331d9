package tessera.launch.command;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;
import tessera.launch.Cli;

class CustomKernelIT {
    @Test
    void theExampleMeetsItsClosedFormOnAGridThatSplitsRows() {
        String out = Cli.process("run", "examples/CustomKernel.java", 4, "-n", 6, "--grid", "2x3", "--block", 1)
                .succeeded();
        assertEquals(
                List.of(
                        "4 x 4 DdMatrix on a 2 x 3 grid with blocks of 1",
                        "          [,0]      [,1]  [,2]  [,3]",
                        "[0,]         1         0     0     0",
                        "[1,]  0.333333  0.666667     0     0",
                        "[2,]  0.166667  0.333333   0.5     0",
                        "[3,]       0.1       0.2   0.3   0.4",
                        "matches the closed form: true"),
                out.lines().toList());
    }
}

package tessera.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.jobs.EachRun.over;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.comm.TesseraException;

/** How items get into commands, as bash then reads them. */
class CommandTemplateTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "printf '<%s>' {}",
                "printf '<%s>' '{}'",
                "printf '<%s>' \"{}\"",
                "printf '<%s>' $'{}'",
                "printf %s '<{}>'",
                "printf %s \"<{}>\"",
                "printf '<%s>' \"$(printf %s {})\"",
                "printf '<%s>' \"$(printf %s \"{}\")\"",
                "printf '<%s>' \"`printf %s {}`\"",
                "printf '<%s>' \\{}",
                "x=\"it's\"; y={}; printf '<%s>' \"$y\"",
                "(printf '<%s>' {})",
                "# it's a comment\nprintf '<%s>' {}",
                ": <<'A' <<-B # it's\n\"\nA\n'\n\tB\nprintf '<%s>' {}",
                "head -c -1 <<END\n<{}>\nEND",
                "printf '<'; head -c -1 <<< {}; printf '>'",
                "[[ $(printf %s {} | wc -c) -ge 0 && {} == {} ]] && printf '<%s>' \"${unset:-{}}\"",
                "printf '<%s>' \"$(case a in a) printf %s {};; esac)\"",
                "printf '<%s>' \"$(case a in b) ;; (c) ;; a|d) printf %s '{}';; esac)\"",
                "printf '<%s>' \"$(if :; then case a in a) case b in b) :;; esac; printf %s \"{}\"; esac; fi)\"",
                "printf %s \"$(case a in a) printf '<';; esac){}>\"",
                ": \"$(echo case a in a)'\"; printf '<%s>' '{}'",
                "printf '<%s>' \"$(: ${u:-)}; printf %s '{}')\"",
                ": ${u:- #(}; printf '<%s>' '{}'",
                "printf '<%s>' \"${u:-\"{}\"}\"",
                "printf '<%s>' ${u:-'{}'}",
                ": \"${u:-'a'}\"; printf '<%s>' '{}'",
                "x=a; printf '<%s>' \"${x/a/{}}\"",
                "x=a; printf '<%s>' \"${x/a/'{}'}\"",
                "printf '<%s>' \"`printf %s \\\"{}\\\"`\"",
                "x=({}); printf '<%s>' \"${x[@]}\"",
                "f() { case {} in {}) printf '<%s>' {};; esac; }; f",
                "head -c -1 <<END\n<${u:-{}}>\nEND",
                "env printf \\<%s\\> {}",
                "env printf '\\074%s\\076' \"{}\"",
                "printf '<%s>'"
            })
    void anItemIsOneWordWhereverItStands(String command) {
        List<String> items = List.of(
                "a  b",
                "",
                "'; echo x; '",
                "\"; echo x; \"",
                "$(echo x)",
                "`echo x`",
                "*",
                "a\nb",
                "\\",
                "é😀",
                "{} {#}",
                "~");
        assertEquals(
                items.stream().map(item -> "<" + item + ">").collect(Collectors.joining()),
                EachRun.of(over(command, items.toArray()).withKeepOrder()).succeeded());
    }

    @Test
    void itemsThatCannotBeWordsFailAlone() throws IOException {
        EachRun.of(over("echo $(({} + 1))", "1", "a[1]"))
                .ended(1, "2\n", "job 2 (a[1]): it stands in shell arithmetic");
        Path odd = Files.write(folder.resolve("odd"), new byte[] {(byte) 0xe9, '\n', 'a', 0, '\n'});
        EachRun.of(Each.of("printf %s {} | od -An -tx1")
                        .over(ItemSource.lines(odd))
                        .withAttempts(0))
                .ended(1, " e9\n", "NUL");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[[ {} -gt 0 ]] && echo b",
                "[[ -n x && 0 -lt \"{}\" ]] && echo b",
                "x=ab; echo ${x:{}}",
                "x=(a b); echo ${x[{}]}",
                "x[{}]=b; echo ${x[1]}",
                "let y={}; echo b",
                ": $[{}]; echo b"
            })
    void bashComputesOnlyWithWholeNumbers(String command) {
        Path made = folder.resolve("made");
        EachRun.of(over(command, "1", "a[$(touch " + made + ")]")).ended(1, "b\n");
        assertFalse(Files.exists(made));
    }

    @Test
    void anItemCannotStandWhereNothingIsExpanded() {
        EachRun.of(over("cat <<'END'\n{}\nEND", "a")).ended(1, "", "quoted end mark");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
            printf '<%s>' x{}y => <xa by><xc;y>
            printf '<%s>' "{}".o '{}' => <a b.o><c;.o><a b><c;>
            printf '<%s>' "got {} here" => <got a b c; here>
            printf '<%s>' {2}={}; printf . => <c;=a b><c;=c;>.
            printf %s "$(printf '<%s>' {})" => <a b><c;>
            printf '<%s>' {}"$(echo 1 2)"|cat => <a b1 2><c;1 2>
            """)
    void severalItemsRepeatTheWordAroundThem(String command, String printed) {
        assertEquals(
                printed,
                EachRun.of(over(command, "a b", "c;").withItemsPerJob(2)).succeeded());
    }

    @Test
    void aJobMayHaveMoreItemsThanFitOneArgument() {
        Each each = over("echo {} | wc -w", IntStream.range(0, 4000).boxed().toArray());
        assertEquals(
                "4000", EachRun.on(1, each.withItemsPerJob(4000)).succeeded().strip());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{= s/a/b/ =}", "{=2 $_++ =}", "{==}", "{+/}", "{+.}", "{+..}", "{..}", "{...}", "{/..}", "{2/...}",
                        "{##}",
                "{0%}", "{0#}", "{slot}", "{host}", "{uniq}", "{:-none}", "{:2:3}", "{%.txt}", "{##a}", "{/a/b}",
                        "{^^a}"
            })
    void otherReplacementStringsOfGnuParallelAreRefusedByName(String text) {
        for (Each each : List.of(Each.of("echo " + text), Each.of("echo").withResults("out/" + text))) {
            String message = assertThrows(TesseraException.class, each::check).getMessage();
            assertTrue(message.contains(" " + text + " "), message);
        }
    }

    @Test
    void bracesOfOtherLanguagesAreText() {
        assertThrows(TesseraException.class, Each.of("echo '{= 1 =}'").withHeader()::check);
        Each each = over("x=a.b; echo {}{,.bak} {1..2} ${x%.b} ${#x} '{host}' \"{:2}\"", "f");
        assertEquals("f f.bak 1 2 a 3 {host} {:2}\n", EachRun.of(each).succeeded());
        assertEquals(
                "h\n", EachRun.of(over("echo {host}", "host", "h").withHeader()).succeeded());
    }
}

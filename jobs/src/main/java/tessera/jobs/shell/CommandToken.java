package tessera.jobs.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tessera.jobs.shell.QuoteTracker.Context;

/**
 * A piece of a shell command: a few characters of its text, a placeholder, or both in that order.
 *
 * @param context the innermost quotes or parentheses that are open before it
 * @param depth how many are open before it
 * @param arithmetic whether bash computes with the placeholder's value
 */
record CommandToken(String text, Optional<Placeholder> placeholder, Context context, int depth, boolean arithmetic) {
    /** Splits a command. If it has no placeholder, it gets one at its end. The last token is empty. */
    static List<CommandToken> split(String command, List<String> header) {
        var tokens = new ArrayList<CommandToken>();
        var quotes = new QuoteTracker();
        var before = new StringBuilder();
        for (int at = 0; at < command.length(); ) {
            Context context = quotes.context();
            int depth = quotes.depth();
            // A backslash before a placeholder would act on the quote that we put after it.
            boolean escaped = context != Context.SINGLE && command.charAt(at) == '\\';
            Optional<Placeholder> found = Placeholder.at(command, escaped ? at + 1 : at, header);
            if (found.isPresent()) {
                at += found.get().length() + (escaped ? 1 : 0);
                boolean literalBackslash = escaped && (context.isDoubleQuoted() || context == Context.ESCAPED);
                boolean arithmetic =
                        quotes.isArithmetic() || ShellArithmetic.liesBetween(before.toString(), command.substring(at));
                tokens.add(new CommandToken(literalBackslash ? "\\\\" : "", found, context, depth, arithmetic));
            } else {
                int length = quotes.advance(command, at);
                tokens.add(
                        new CommandToken(command.substring(at, at + length), Optional.empty(), context, depth, false));
                at += length;
            }
            before.append(tokens.getLast().text);
        }
        if (tokens.stream().allMatch(token -> token.placeholder.isEmpty())) {
            tokens.add(new CommandToken(" ", Optional.empty(), quotes.context(), quotes.depth(), false));
            tokens.add(new CommandToken("", Optional.of(Placeholder.ALL), quotes.context(), quotes.depth(), false));
        }
        tokens.add(new CommandToken("", Optional.empty(), quotes.context(), quotes.depth(), false));
        return tokens;
    }

    /** Whether it is a blank or one of the shell's operators. */
    boolean separatesWords() {
        String separators = context.isCode() || context == Context.BACKTICKS ? " \t\n;&|<>()" : " \t\n";
        return !text.isEmpty() && separators.indexOf(text.charAt(0)) >= 0;
    }
}

package tessera.io;

import static tessera.comm.Remedy.Option.literal;

import java.util.Locale;
import tessera.comm.Remedy;

/** The settings of {@link ReadOptions} that a {@link Remedy} can name. */
public enum ReadOption implements Remedy.Option {
    INPUT_FORMAT,
    ENCODING,
    SEPARATOR,
    QUOTING,
    BACKSLASH_ESCAPES,
    DECIMAL,
    DATE_ORDER,
    HEADER_LINE,
    SKIP_LINES,
    KEEP_ODD_ROWS,
    COLUMNS,
    MISSING,
    TEXT;

    @Override
    public String inJava(String value) {
        return switch (this) {
            case INPUT_FORMAT -> call("withFormat", value, literal(value));
            case ENCODING -> call("withEncoding", value, "Charset.forName(" + literal(value) + ")");
            case SEPARATOR -> call("withSeparator", value, "'" + value + "'");
            case QUOTING -> call("withQuoting", value, Boolean.toString(value.equals("on")));
            case BACKSLASH_ESCAPES -> "withBackslashEscapes()";
            case DECIMAL -> call("withDecimal", value, value.equals("point") ? "'.'" : "','");
            case DATE_ORDER -> call("withDateOrder", value, value.toUpperCase(Locale.ROOT));
            case HEADER_LINE -> call("withHeaderLine", value, value);
            case SKIP_LINES -> call("withSkipLines", value, literal(value));
            case KEEP_ODD_ROWS -> "withKeepOddRows()";
            case COLUMNS -> call("withColumns", value, "List.of(" + literal(value) + ")");
            case MISSING -> call("withMissing", value, "List.of(" + literal(value) + ")");
            case TEXT -> call("withText", value, "List.of(" + literal(value) + ")");
        };
    }

    private static String call(String method, String value, String argument) {
        return value.isEmpty() ? method : method + "(" + argument + ")";
    }
}

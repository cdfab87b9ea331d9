package tessera.report;

import java.util.ArrayList;
import java.util.List;
import tessera.comm.text.TextTable;
import tessera.glm.BinnedFit;
import tessera.glm.Summary;
import tessera.glm.SummaryText;
import tessera.glm.SummaryText.Fact;
import tessera.report.Findings.Intervals;

/** Findings as one web page, with no script and nothing to fetch. Its size does not depend on the number of rows. */
public final class HtmlReport {
    private static final String PAGE = """
            <!DOCTYPE html>
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <title>%s</title>
            <style>
            :root { color-scheme: light dark; --page: #fff; --ink: #1d2430; --soft: #5b6575; --rule: #dfe3ea;
              --data: #1f63b5; --band: #eaf1fa; --alarm: #b4401a; }
            @media (prefers-color-scheme: dark) { :root { --page: #14181f; --ink: #e4e8ee; --soft: #9aa4b3;
              --rule: #303846; --data: #74aef5; --band: #1c2736; --alarm: #ff9a70; } }
            body { background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif;
              max-width: 900px; margin: 2rem auto; padding: 0 1rem; }
            h1 { font: 600 1.3rem/1.35 ui-monospace, monospace; overflow-wrap: anywhere; }
            h2 { font-size: 1.05rem; margin: 2rem 0 .5rem; }
            dl { display: grid; grid-template-columns: 9rem 1fr; gap: .1rem 1rem; }
            dt, figcaption { color: var(--soft); }
            dd { margin: 0; overflow-wrap: anywhere; }
            .alarm { border-left: 4px solid var(--alarm); padding: .5rem 1rem; font-weight: 600; }
            .scroll { overflow-x: auto; }
            table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
            th, td { padding: .2rem 0 .2rem 1.5rem; text-align: right; white-space: nowrap;
              border-bottom: 1px solid var(--rule); }
            tr > :first-child { text-align: left; padding-left: 0; font-weight: normal; }
            .figures { display: flex; flex-wrap: wrap; column-gap: 20px; }
            figure { margin: 0; min-width: 0; break-inside: avoid; }
            .wide { flex: 1 1 900px; }
            .wide svg { min-width: 640px; }
            .square { flex: 0 1 440px; }
            svg text { fill: var(--ink); font-size: 13px; }
            .grid { stroke: var(--rule); }
            .guide { stroke: var(--soft); stroke-dasharray: 4 4; }
            .data { stroke: var(--data); stroke-width: 2; fill: none; }
            .dot { fill: var(--data); }
            .out { fill: var(--alarm); }
            .band { fill: var(--band); }
            </style>
            </head>
            <body>
            <h1>%s</h1>
            %s
            <div class="figures">
            %s</div>
            </body>
            </html>
            """;

    private HtmlReport() {}

    /** The page, with the given intervals in its coefficient plot. */
    public static String of(Findings findings, Intervals intervals, BinnedFit binned) {
        Summary summary = findings.summary();
        List<Fact> heading = SummaryText.heading(summary);
        var body = new ArrayList<Html>();
        summary.diagnosis().ifPresent(words -> body.add(Html.of("<p class='alarm' role='alert'>%s</p>\n", words)));
        var facts = new ArrayList<>(heading.subList(1, heading.size()));
        facts.addAll(SummaryText.measures(summary));
        body.add(Html.of(
                "<dl>%s</dl>\n",
                facts.stream()
                        .map(fact -> Html.of("<dt>%s</dt><dd>%s</dd>\n", fact.name(), fact.value()))
                        .toList()));
        summary.notes().forEach(note -> body.add(Html.of("<p>%s</p>\n", note)));
        body.add(table("Estimates", SummaryText.coefficients(summary)));
        FindingsText.sections(findings).forEach(section -> body.add(table(section.title(), section.table())));

        var figures =
                new ArrayList<>(List.of(Plots.coefficients(summary, intervals), Plots.residuals(binned, summary)));
        if (summary.family().isBinomial()) {
            figures.add(Plots.roc(binned));
            figures.add(Plots.calibration(binned));
        }
        String formula = heading.getFirst().value();
        return Html.of(PAGE, formula, formula, body, figures).toString();
    }

    private static Html table(String title, TextTable table) {
        var rows = new ArrayList<Html>();
        for (List<String> row : table.rows()) {
            String cell = rows.isEmpty() ? "<th>%s</th>" : "<td>%s</td>";
            rows.add(Html.of(
                    "<tr>%s</tr>\n",
                    row.stream().map(text -> Html.of(cell, text)).toList()));
        }
        return Html.of("<h2>%s</h2>\n<div class='scroll'><table>\n%s</table></div>\n", title, rows);
    }
}

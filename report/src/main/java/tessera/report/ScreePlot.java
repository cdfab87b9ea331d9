package tessera.report;

import java.util.ArrayList;
import java.util.List;
import tessera.dmat.Pca;

/** The share of the variance in each principal component, and their running total, as an SVG image. */
final class ScreePlot {
    private static final int MOST_BARS = 30;
    private static final int MOST_WITH_FIGURES = 12;
    private static final double LEFT = 64;
    private static final double RIGHT = 740;
    private static final double TOP = 92;
    private static final double BOTTOM = 384;

    private static final String FRAME = """
            <svg xmlns='http://www.w3.org/2000/svg' width='760' height='456' viewBox='0 0 760 456' role='img'>
            <title>Scree plot</title>
            <style>
            text { font: 13px sans-serif; fill: #333; text-anchor: middle }
            .start { text-anchor: start } .end { text-anchor: end } .heading { font: bold 17px sans-serif }
            .grid { stroke: #e2e2e2 } .bar { fill: #2f6fad } .dot { fill: #c8571b }
            .total { fill: none; stroke: #c8571b; stroke-width: 2 }
            </style>
            <rect width='760' height='456' fill='white'/>
            <text class='start heading' x='20' y='30'>Share of the variance</text>
            <text class='start' x='20' y='50'>%s</text>
            <rect class='bar' x='520' y='20' width='12' height='12'/>
            <text class='start' x='538' y='31'>Each component</text>
            <circle class='dot' cx='664' cy='26' r='4'/>
            <text class='start' x='674' y='31'>Cumulative</text>
            <text x='402' y='444'>%s</text>
            %s</svg>
            """;

    private ScreePlot() {}

    static String of(Pca pca, String title) {
        double[] shares = pca.varianceShares();
        double[] totals = pca.cumulativeShares();
        int bars = Math.min(MOST_BARS, shares.length);
        var x = new PlotAxis(-0.5, bars - 0.5, LEFT, RIGHT);
        var y = new PlotAxis(0, Math.min(100, 110 * totals[bars - 1]), BOTTOM, TOP);

        var marks = new ArrayList<Html>();
        y.ticks()
                .forEach(tick -> marks.add(Html.of(
                        "<path class='grid' d='M%s %sH%s'/><text class='end' x='%s' y='%s'>%s%%</text>\n",
                        LEFT,
                        y.place(tick.doubleValue()),
                        RIGHT,
                        LEFT - 8,
                        y.place(tick.doubleValue()) + 4,
                        PlotAxis.label(tick))));
        var points = new ArrayList<Html>();
        var dots = new ArrayList<Html>();
        double width = Math.min(80, 0.7 * (RIGHT - LEFT) / bars);
        for (int j = 0; j < bars; j++) {
            double top = y.place(100 * shares[j]);
            double total = y.place(100 * totals[j]);
            marks.add(Html.of(
                    "<rect class='bar' x='%s' y='%s' width='%s' height='%s'><title>%s: %s</title></rect>\n",
                    x.place(j) - width / 2, top, width, BOTTOM - top, PcaReport.name(j), PcaReport.percent(shares[j])));
            marks.add(text(x.place(j), BOTTOM + 18, Integer.toString(j + 1)));
            if (bars <= MOST_WITH_FIGURES) {
                marks.add(text(x.place(j), BOTTOM + 35, PcaReport.percent(shares[j])));
            }
            points.add(Html.of("%s,%s ", x.place(j), total));
            dots.add(Html.of(
                    "<circle class='dot' cx='%s' cy='%s' r='4'><title>Up to %s: %s</title></circle>\n",
                    x.place(j), total, PcaReport.name(j), PcaReport.percent(totals[j])));
        }
        Html line = Html.of("<polyline class='total' points='%s'/>\n", points);
        String axis =
                bars < shares.length ? "Component (the first " + bars + " of " + shares.length + ")" : "Component";
        return Html.of(FRAME, title, axis, List.of(marks, line, dots)).toString();
    }

    private static Html text(double x, double y, String words) {
        return Html.of("<text x='%s' y='%s'>%s</text>\n", x, y, words);
    }
}

package tessera.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.ejml.simple.SimpleMatrix;
import tessera.glm.DevianceStep;
import tessera.glm.Summary;

/** Findings as one JSON object, at full precision and with null for what does not exist. */
public final class FindingsJson {
    private final JsonGenerator json;

    /** Writes into an object that the caller has opened. */
    public FindingsJson(JsonGenerator json) {
        this.json = json;
    }

    public static void write(Findings findings, double readSeconds, double fitSeconds, OutputStream out)
            throws IOException {
        try (JsonGenerator json = generator(out)) {
            json.writeStartObject();
            new FindingsJson(json).writeFields(findings);
            json.writeNumberField("read_seconds", readSeconds);
            json.writeNumberField("fit_seconds", fitSeconds);
            json.writeEndObject();
            json.writeRaw('\n');
        }
    }

    /** One that indents, and leaves the stream open. */
    static JsonGenerator generator(OutputStream out) throws IOException {
        Separators separators = Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withArrayEmptySeparator("");
        return new JsonFactory()
                .createGenerator(out)
                .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
                .setPrettyPrinter(new DefaultPrettyPrinter(separators).withArrayIndenter(new DefaultIndenter()));
    }

    public void writeFields(Findings findings) throws IOException {
        Summary summary = findings.summary();
        json.writeStringField("status", summary.status().toString());
        json.writeStringField("diagnosis", summary.diagnosis().orElse(null));
        json.writeStringField("formula", summary.formula());
        json.writeStringField("family", summary.family().name());
        json.writeStringField("link", summary.family().link().toString());
        json.writeStringField("event", summary.event().orElse(null));
        json.writeNumberField("iterations", summary.iterations());
        json.writeNumberField("n", summary.n());
        json.writeNumberField("dropped_rows", summary.droppedRows());
        json.writeNumberField("rank", summary.rank());
        coefficients(findings);
        strings("diverging_terms", summary.divergingTerms());
        number("deviance", summary.deviance());
        number("null_deviance", summary.nullDeviance());
        json.writeNumberField("df_residual", summary.dfResidual());
        json.writeNumberField("df_null", summary.dfNull());
        number("aic", summary.aic());
        number("dispersion", summary.dispersion());
        if (summary.family().isNegativeBinomial()) {
            number("theta", summary.family().theta());
            number("theta_std_error", summary.thetaStdError());
        }
        if (findings.intervals().isPresent()) {
            number("conf_level", findings.intervals().get().level());
        }
        if (findings.anova().isPresent()) {
            anova(findings.anova().get());
        }
        if (findings.covariance().isPresent()) {
            covariance(findings.covariance().get());
        }
        strings("notes", summary.notes());
    }

    private void coefficients(Findings findings) throws IOException {
        Map<String, double[]> columns = CoefficientColumns.of(findings);
        json.writeArrayFieldStart("coefficients");
        for (int j = 0; j < findings.summary().coefficients().size(); j++) {
            json.writeStartObject();
            json.writeStringField(
                    "term", findings.summary().coefficients().get(j).term());
            for (Map.Entry<String, double[]> column : columns.entrySet()) {
                number(column.getKey(), column.getValue()[j]);
            }
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private void anova(List<DevianceStep> steps) throws IOException {
        json.writeArrayFieldStart("anova");
        for (DevianceStep step : steps) {
            json.writeStartObject();
            json.writeStringField("term", step.term());
            json.writeNumberField("df", step.df());
            number("deviance", step.deviance());
            json.writeNumberField("df_residual", step.dfResidual());
            number("residual_deviance", step.residualDeviance());
            number("statistic", step.statistic());
            number("p_value", step.pValue());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private void covariance(SimpleMatrix matrix) throws IOException {
        json.writeArrayFieldStart("covariance");
        for (int i = 0; i < matrix.getNumRows(); i++) {
            json.writeStartArray();
            for (int j = 0; j < matrix.getNumCols(); j++) {
                number(matrix.get(i, j));
            }
            json.writeEndArray();
        }
        json.writeEndArray();
    }

    private void strings(String name, List<String> values) throws IOException {
        json.writeFieldName(name);
        json.writeArray(values.toArray(String[]::new), 0, values.size());
    }

    private void number(String name, double value) throws IOException {
        json.writeFieldName(name);
        number(value);
    }

    private void number(double value) throws IOException {
        if (Double.isFinite(value)) {
            json.writeNumber(value);
        } else {
            json.writeNull();
        }
    }
}

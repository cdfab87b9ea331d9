package tessera.glm;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.ejml.simple.SimpleMatrix;
import tessera.glm.text.JsonOutput;

/** An {@link Inference} as the members of a JSON object. */
final class InferenceJson {
    private final JsonGenerator json;

    /** Writes into an object that the caller has opened. */
    InferenceJson(JsonGenerator json) {
        this.json = json;
    }

    void writeFields(Inference inference) throws IOException {
        Summary summary = inference.summary();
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
        coefficients(inference);
        JsonOutput.writeStrings(json, "diverging_terms", summary.divergingTerms());
        number("deviance", summary.deviance());
        number("null_deviance", summary.nullDeviance());
        json.writeNumberField("df_residual", summary.dfResidual());
        json.writeNumberField("df_null", summary.dfNull());
        number("aic", summary.aic());
        number("dispersion", summary.dispersion());
        if (summary.family().isTweedie()) {
            number("power", summary.family().power());
        }
        if (summary.family().variance().isPresent()) {
            json.writeStringField("variance", summary.family().variance().get());
        }
        if (summary.family().isNegativeBinomial()) {
            number("theta", summary.family().theta());
            number("theta_std_error", summary.thetaStdError());
        }
        for (SummaryPart part : summary.parts()) {
            members(part.members());
        }
        if (inference.intervals().isPresent()) {
            number("conf_level", inference.intervals().get().level());
        }
        if (inference.anova().isPresent()) {
            anova(inference.anova().get());
        }
        if (inference.covariance().isPresent()) {
            covariance(inference.covariance().get());
        }
        JsonOutput.writeStrings(json, "notes", summary.notes());
    }

    private void coefficients(Inference inference) throws IOException {
        List<CoefficientColumn> columns = CoefficientColumn.of(inference);
        json.writeArrayFieldStart("coefficients");
        for (int j = 0; j < inference.summary().coefficients().size(); j++) {
            json.writeStartObject();
            Coefficient row = inference.summary().coefficients().get(j);
            if (row.level().isPresent()) {
                json.writeStringField("level", row.level().get());
            }
            json.writeStringField("term", row.term());
            for (CoefficientColumn column : columns) {
                number(column.heading(), column.value(inference, j));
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

    void members(Collection<? extends Map.Entry<?, ?>> members) throws IOException {
        for (Map.Entry<?, ?> member : members) {
            json.writeFieldName(member.getKey().toString());
            JsonOutput.writeValue(json, member.getValue());
        }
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

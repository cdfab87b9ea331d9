package tessera.glm;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import tessera.comm.TesseraException;
import tessera.dmat.local.Tile;
import tessera.glm.design.Encoding;
import tessera.glm.design.ModelFrame;
import tessera.glm.distribution.LinkFunction;
import tessera.glm.family.Family;
import tessera.glm.information.CoefficientMatrix;
import tessera.table.Table;

/** All that prediction needs from a converged fit, and none of its rows. Immutable, and tied to no communicator. */
public final class Model implements SavedModel {
    final String formula;
    final Family family;
    final Encoding encoding;
    /** 0 for an aliased column. */
    final double[] coefficients;

    final CoefficientMatrix covarianceRoot;
    final List<double[]> nullVectors;

    Model(
            String formula,
            Family family,
            Encoding encoding,
            double[] coefficients,
            CoefficientMatrix covarianceRoot,
            List<double[]> nullVectors) {
        this.formula = formula;
        this.family = family;
        this.encoding = encoding;
        this.coefficients = coefficients;
        this.covarianceRoot = covarianceRoot;
        this.nullVectors = nullVectors;
    }

    @Override
    public List<String> columns() {
        return encoding.terms().predictorColumns();
    }

    @Override
    public List<String> textColumns() {
        return encoding.textColumns();
    }

    /** Predicts the mean of the response. Collective. */
    public Predictions predict(Table table) {
        return predict(table, Predictions.Scale.RESPONSE);
    }

    /** Collective. A level that the fit has not seen is a {@link tessera.comm.TesseraException} that names its row. */
    public Predictions predict(Table table, Predictions.Scale scale) {
        Tile dependencies = Tile.zeros(coefficients.length, nullVectors.size());
        for (int k = 0; k < nullVectors.size(); k++) {
            dependencies.col(k).copyFrom(Tile.column(nullVectors.get(k)));
        }
        return new Predictions(
                ModelFrame.predictors(table, encoding),
                coefficients,
                covarianceRoot,
                dependencies,
                LinkFunction.of(family),
                scale);
    }

    @Override
    public void write(OutputStream out) throws IOException {
        ModelJson.of(this).write(out);
    }

    /** Reads what {@link #write} wrote. Anything else is a {@link tessera.comm.TesseraException}. */
    public static Model read(InputStream in) throws IOException {
        if (SavedModel.read(in) instanceof Model model) {
            return model;
        }
        throw new TesseraException("This is a saved set of models, not a single one. Read it with ModelSet.read.");
    }

    static Model fromJson(JsonNode json) {
        return ModelJson.fromJson(json).toModel();
    }
}

package tessera.bench.spark;

import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.ml.regression.GeneralizedLinearRegression;
import org.apache.spark.sql.SparkSession;

/**
 * A logistic fit of y on x1, x2 and so on, from the CSV file and the number of predictors in the arguments. Prints the
 * fit's seconds, then the coefficients. Spark is spared a pass to infer types, and fits from its cache.
 */
public final class SparkLogistic {
    private SparkLogistic() {}

    public static void main(String[] args) {
        String[] predictors = IntStream.rangeClosed(1, Integer.parseInt(args[1]))
                .mapToObj(j -> "x" + j)
                .toArray(String[]::new);
        SparkSession spark = SparkSession.builder()
                .master("local[2]")
                .config("spark.ui.enabled", false)
                .config("spark.log.level", "ERROR")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.driver.host", "127.0.0.1")
                .getOrCreate();
        var table = spark.read()
                .option("header", true)
                .schema("y double, " + String.join(" double, ", predictors) + " double")
                .csv(args[0]);
        var data = new VectorAssembler()
                .setInputCols(predictors)
                .setOutputCol("features")
                .transform(table)
                .select("y", "features")
                .cache();
        var _ = data.count();

        long start = System.nanoTime();
        var model = new GeneralizedLinearRegression()
                .setFamily("binomial")
                .setLabelCol("y")
                .fit(data);
        var _ = model.summary().coefficientStandardErrors();
        double seconds = (System.nanoTime() - start) / 1e9;

        String slopes = Arrays.stream(model.coefficients().toArray())
                .mapToObj(Double::toString)
                .collect(Collectors.joining(" "));
        System.out.println(seconds + " " + model.intercept() + " " + slopes);
        spark.stop();
    }
}

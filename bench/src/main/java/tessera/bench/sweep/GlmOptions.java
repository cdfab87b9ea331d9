package tessera.bench.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import tessera.bench.harness.Program;
import tessera.bench.sweep.CommandSection.Command;
import tessera.bench.sweep.CommandSection.Run;

/**
 * The options of {@code tessera glm}, {@code predict} and {@code evaluate}, beside R. The peer's expressions use the functions of
 * options.R. A checksum is the sum of the magnitudes of what the option adds.
 */
final class GlmOptions {
    private static final Input SMALL = Claims.tall(1470);

    static final CommandSection QUICK_IN_R = section(GlmOptions::quickInR, SMALL, Claims.tall(153_000));
    static final CommandSection SLOW_IN_R = section(GlmOptions::slowInR, SMALL, Claims.tall(31_000));
    static final CommandSection WIDE = section(GlmOptions::wide, Claims.wide(4300, 290));

    private static final String TERMS = "x1 + x2 + x3 + age + region + plan";
    private static final String EVENT = "event ~ " + TERMS;
    private static final String COUNT = "count ~ " + TERMS;
    private static final String AMOUNT = "amount ~ " + TERMS;
    private static final String CHOICE = "choice ~ " + TERMS;
    private static final String PANEL = " ~ x1 + x2 + x3 | customer + town";
    private static final String LOGIT = "fit(" + EVENT + ", binomial())";
    private static final String MULTINOMIAL = "nnet::multinom(" + CHOICE + ", d, trace = FALSE, maxit = 500)";

    /** R's fits stop once the deviance settles. */
    private static final double TOLERANCE = 2e-4;

    private final Path folder;

    private GlmOptions(Path folder) {
        this.folder = folder;
    }

    private static CommandSection section(Function<GlmOptions, Stream<Command>> commands, Input... inputs) {
        return new CommandSection(
                List.of(inputs),
                folder -> commands.apply(new GlmOptions(folder)).toList());
    }

    private Stream<Command> quickInR() {
        return Stream.of(families(), terms(), inference(), files(), savedModels())
                .flatMap(List::stream);
    }

    private List<Command> families() {
        return List.of(
                estimates("gaussian", "y ~ " + TERMS, "", ""),
                estimates("binomial", EVENT, "--family binomial", ", binomial()"),
                estimates("probit", EVENT, "--family binomial --link probit", ", binomial('probit')"),
                estimates("cloglog", EVENT, "--family binomial --link cloglog", ", binomial('cloglog')"),
                estimates("cauchit", EVENT, "--family binomial --link cauchit", ", binomial('cauchit')"),
                estimates("poisson", COUNT, "--family poisson", ", poisson()"),
                estimates("quasipoisson", COUNT, "--family quasipoisson", ", quasipoisson()"),
                estimates("quasi", AMOUNT, "--family quasi --variance mu --link log", ", quasi('log', 'mu')"),
                estimates("Gamma", AMOUNT, "--family Gamma --link log", ", Gamma('log')"),
                estimates(
                        "inverse.gaussian",
                        AMOUNT,
                        "--family inverse.gaussian --link log",
                        ", inverse.gaussian('log')"),
                estimates("tweedie", "cost ~ " + TERMS, "--family tweedie --power 1.5", ", statmod::tweedie(1.5, 0)"),
                estimates("--theta", COUNT, "--family negative.binomial --theta 3", ", MASS::negative.binomial(3)"),
                glm(
                        "negative.binomial",
                        COUNT,
                        "--family negative.binomial",
                        json("theta"),
                        "(if (large()) fixest::fenegbin(@, d, nthreads = 2) else MASS::glm.nb(@, d))$theta"),
                glm(
                        "ordinal",
                        "ordered(grade, levels = c(\"a\", \"b\", \"c\", \"d\")) ~ " + TERMS,
                        "--family ordinal",
                        json("estimate"),
                        "coef(ordinal::clm(@, data = d))"));
    }

    private List<Command> terms() {
        return List.of(
                estimates("--weights", EVENT, "--family binomial --weights w", ", binomial(), weights = w"),
                estimates(
                        "--offset",
                        COUNT,
                        "--family poisson --offset log(exposure)",
                        ", poisson(), offset = log(exposure)"),
                estimates(
                        "--subset",
                        EVENT,
                        "--family binomial --subset date>=\"2021-07-01\"&plan!=\"fleet\"",
                        ", binomial(), subset = date >= '2021-07-01' & plan != 'fleet'"),
                logit("ns, bs", "splines::ns(age, df = 6) + splines::bs(x3, df = 5) + region"),
                logit("poly", "poly(age, 4) + poly(x1, 3) + region"),
                logit("interactions", "region * plan + x1 * region + x2:x3"),
                logit("cut", "factor(cut(age, 8)) + factor(cut(x1, c(-9, -1, 0, 1, 9))) + log1p(x3)"),
                logit("dates", "x1 + date + weekdays(date) + cut(as.Date(date), \"quarter\")"),
                estimates("absorbed gaussian", "y" + PANEL, "", ""),
                estimates("absorbed poisson", "count" + PANEL, "--family poisson", ", poisson()"),
                estimates("absorbed binomial", "event" + PANEL, "--family binomial", ", binomial()"));
    }

    private List<Command> inference() {
        return List.of(
                added("--robust HC1", json("std_error"), "errors(" + LOGIT + ", 'hetero')"),
                added("--cluster customer", json("std_error"), "errors(" + LOGIT + ", ~customer)"),
                added("--cluster customer,date", json("std_error"), "errors(" + LOGIT + ", ~customer + date)"),
                added(
                        "--confint wald --ratios",
                        json("ratio_high"),
                        "{m <- " + LOGIT + "; exp(coef(m) + qnorm(0.975) * errors(m))}"),
                added("--anova", json("residual_deviance"), "deviances(@, binomial(), TRUE)"),
                added("--drop1", json("/drop1", "deviance"), "deviances(@, binomial(), FALSE)"),
                added("--margins", json("/margins", "estimate"), "margins(@, " + LOGIT + ")"),
                glm(
                        "--by",
                        "count ~ x1 + x2 + age",
                        "--family poisson --by region,plan",
                        json("estimate"),
                        "by_group(c('region', 'plan'), function(g) coef(summary(glm(@, poisson, g)))[, 1])"));
    }

    private List<Command> files() {
        return List.of(
                glm(
                        "--save",
                        EVENT,
                        "--family binomial --save " + file("out.json"),
                        json("estimate"),
                        "{m <- " + LOGIT + "; saveRDS(m, 'peer.rds', compress = FALSE); coef(m)}"),
                glm(
                        "--report",
                        EVENT,
                        "--family binomial --report " + file("out.html"),
                        json("estimate"),
                        "{m <- glm(@, binomial, d); pdf('peer.pdf'); termplot(m, se = TRUE); plots(m$y, fitted(m)); coef(m)}"),
                glm(
                        "--diagnostics",
                        EVENT,
                        "--family binomial --diagnostics " + file("out.csv"),
                        column("leverage"),
                        "diagnostics(" + LOGIT + ")"),
                glm(
                        "--effects",
                        "y ~ x1 + x2 + x3 | customer",
                        "--effects " + file("out.csv"),
                        column("effect"),
                        "{e <- fixest::fixef(fit(@))$customer; written(names(e), e)}"));
    }

    private List<Command> savedModels() {
        var logit = new Saved("logit", EVENT, "--family binomial", LOGIT);
        var panel = new Saved("panel", "y" + PANEL, "", "fit(y" + PANEL + ")");
        var groups = new Saved(
                "groups",
                "count ~ x1 + x2 + age",
                "--family poisson --by region",
                "lapply(split(d, by = 'region'), function(g) coef(glm(count ~ x1 + x2 + age, poisson, g)))");
        String probabilities = "predict(m, d, type = 'response')";
        return List.of(
                predict("", logit, "", "prediction", "written(" + probabilities + ")"),
                predict(
                        " --se --keep",
                        new Saved(
                                "errors", EVENT, "--family binomial", "glm(" + EVENT + ", binomial, d, model = FALSE)"),
                        "--se --keep customer,date",
                        "std_error",
                        "{p <- predict(m, d, type = 'response', se.fit = TRUE); written(d$customer, d$date, p$fit, p$se.fit)}"),
                predict(", absorbed", panel, "", "prediction", "written(predict(m, d))"),
                predict(
                        ", by group",
                        groups,
                        "",
                        "prediction",
                        "written(d[, p := exp(cbind(1, x1, x2, age) %*% m[[as.character(region)]]), by = region]$p)"),
                evaluate("", logit, "", json("auc", "log_loss"), "scores(d$event, " + probabilities + ")"),
                evaluate(
                        " --report",
                        logit,
                        "--report " + file("out.html"),
                        json("auc", "log_loss"),
                        "{p <- " + probabilities + "; pdf('peer.pdf'); plots(d$event, p); scores(d$event, p)}"),
                evaluate(", absorbed", panel, "", json("rmse"), "sqrt(mean((d$y - predict(m, d))^2))"));
    }

    private Stream<Command> slowInR() {
        var classes = new Saved("classes", CHOICE, "--family multinomial", MULTINOMIAL);
        String many = "event ~ " + TERMS + " + town";
        return Stream.of(
                glm("multinomial", CHOICE, "--family multinomial", json("deviance"), "deviance(" + MULTINOMIAL + ")"),
                added("--firth", json("estimate"), "coef(glm(@, binomial, d, method = brglm2::brglmFit))"),
                glm(
                        "--confint profile",
                        "event ~ x1 + x2 + age + plan",
                        "--family binomial --confint profile",
                        json("conf_low", "conf_high"),
                        "suppressMessages(confint(glm(@, binomial, d)))"),
                estimates("many levels", many, "--family binomial", ", binomial()"),
                penalty("lasso", many, "binomial", 1),
                penalty("ridge", many, "binomial", 0),
                penalty("elastic net", "count ~ " + TERMS + " + town", "poisson", 0.5),
                penalty("gaussian lasso", "y ~ " + TERMS + " + town", "gaussian", 1),
                predict(", multinomial", classes, "", "probability_walk", "written(predict(m, d, type = 'probs'))"),
                evaluate(
                        ", multinomial",
                        classes,
                        "",
                        json("log_loss"),
                        "mean(log(predict(m, d, type = 'probs')[cbind(seq_len(nrow(d)), d$choice)]))"));
    }

    private Stream<Command> wide() {
        String all = "event ~ . - fold";
        String fit = "fixest::feglm(formula(terms(@, data = d, simplify = TRUE)), d, binomial(), nthreads = 2)";
        return Stream.of(
                glm("binomial", all, "--family binomial", json("estimate"), "coef(" + fit + ")"),
                glm(
                        "--robust HC1",
                        all,
                        "--family binomial --robust HC1",
                        json("std_error"),
                        "errors(" + fit + ", 'hetero')"),
                glm(
                        "--margins",
                        all,
                        "--family binomial --margins",
                        json("/margins", "estimate"),
                        "margins(@, " + fit + ")"),
                penalty("lasso", all, "binomial", 1));
    }

    /** @param arguments the further arguments of the peer's {@code fit} */
    private Command estimates(String name, String formula, String options, String arguments) {
        return glm(name, formula, options, json("estimate"), "coef(fit(@" + arguments + "))");
    }

    private Command logit(String name, String terms) {
        return glm(name, "event ~ " + terms, "--family binomial", json("deviance"), "deviance(fit(@, binomial()))");
    }

    private Command added(String option, ToDoubleFunction<String> checksum, String expression) {
        return glm(option, EVENT, "--family binomial " + option, checksum, expression);
    }

    private Command penalty(String name, String formula, String family, double alpha) {
        return glm(
                name + " with folds",
                formula,
                "--family " + family + " --alpha " + alpha + " --fold-column fold",
                output -> parse(output).findValues("cv_mean").stream()
                        .mapToDouble(JsonNode::asDouble)
                        .min()
                        .orElseThrow(),
                "path(@, '" + family + "', " + alpha + ", d$fold)");
    }

    /** @param expression the peer's, in which @ stands for the formula */
    private Command glm(
            String name, String formula, String options, ToDoubleFunction<String> checksum, String expression) {
        return command(
                "glm " + name,
                new Run(fit(formula, options).with("--format", "json"), checksum),
                expression.replace("@", formula));
    }

    private Program fit(String formula, String options) {
        return Program.tessera("glm", file("data.csv"), "--formula", formula).with(words(options));
    }

    /** A model that each side fits and saves before it is timed. */
    private record Saved(String name, String formula, String options, String expression) {}

    private Command predict(String variant, Saved model, String options, String column, String expression) {
        return use("predict", variant, model, options + " --out " + file("out.csv"), column(column), expression);
    }

    private Command evaluate(
            String variant, Saved model, String options, ToDoubleFunction<String> checksum, String expression) {
        return use("evaluate", variant, model, options + " --format json", checksum, expression);
    }

    /** @param expression the peer's, in which m is the model */
    private Command use(
            String verb,
            String variant,
            Saved model,
            String options,
            ToDoubleFunction<String> checksum,
            String expression) {
        Path file = file(model.name + ".json");
        if (!Files.exists(file)) {
            var _ = fit(model.formula, model.options).with("--save", file).output();
        }
        String load = "m <- saved('" + model.name + "', " + model.expression + ")";
        return new Command(
                verb + variant,
                new Run(Program.tessera(verb, file, file("data.csv")).with(words(options)), checksum),
                peer(model.expression),
                r("{" + load + "; 0}"),
                new Run(r("{" + load + "; " + expression + "}")),
                TOLERANCE);
    }

    private Command command(String name, Run ours, String expression) {
        Program probe = Program.of(
                "Rscript",
                "-e",
                "find.package(c('data.table', 'fixest', 'sandwich', 'statmod', 'glmnet', 'brglm2', 'ordinal'))");
        return new Command(name, ours, peer(expression), probe, new Run(r(expression)), TOLERANCE);
    }

    private static String peer(String expression) {
        return expression.startsWith("path(")
                ? "glmnet"
                : Stream.of("nnet", "brglm2", "ordinal", "fixest")
                        .filter(name -> expression.contains(name + "::"))
                        .findFirst()
                        .filter(_ -> !expression.contains("large()"))
                        .orElse(expression.matches(".*\\b(fit|deviances|large)\\(.*") ? "R or fixest" : "R");
    }

    private Program r(String expression) {
        return Program.of("Rscript", Program.peer("options.R"), folder, expression);
    }

    private Path file(String name) {
        return folder.resolve(name);
    }

    private static Object[] words(String options) {
        return options.isBlank() ? new Object[0] : options.strip().split(" +(?=--)|(?<=--\\S{1,20}) +", -1);
    }

    /** Sums the values of some keys of the output, at any depth. A first key that starts with a slash points to a part of it. */
    private static ToDoubleFunction<String> json(String... keys) {
        return output -> {
            JsonNode part = parse(output).at(keys[0].startsWith("/") ? keys[0] : "");
            return Stream.of(keys)
                    .flatMap(key -> part.findValues(key).stream())
                    .mapToDouble(value -> Math.abs(value.asDouble()))
                    .sum();
        };
    }

    private static JsonNode parse(String output) {
        try {
            return new ObjectMapper().readTree(output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sums a column of out.csv. */
    private ToDoubleFunction<String> column(String name) {
        return _ -> {
            try {
                List<String> lines = Files.readAllLines(file("out.csv"));
                int place = List.of(lines.getFirst().split(",", -1)).indexOf(name);
                return lines.stream()
                        .skip(1)
                        .mapToDouble(line -> Math.abs(Double.parseDouble(line.split(",", -1)[place])))
                        .sum();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }
}

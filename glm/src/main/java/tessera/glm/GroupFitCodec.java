package tessera.glm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;
import tessera.comm.farm.Codec;
import tessera.comm.farm.Failure;
import tessera.glm.family.Family;
import tessera.glm.family.Link;

/**
 * Carries a fit back from the rank that took its group over. It is written by hand to spare a short command the
 * start-up time of a reflective mapper, which only a {@link SummaryPart} needs. Nothing is stored in this form.
 */
final class GroupFitCodec {
    static final Codec<GroupFit> CODEC =
            Codec.BYTES.as(fit -> new Writer().fit(fit), bytes -> new Reader(ByteBuffer.wrap(bytes)).fit());

    static final Codec<Optional<GroupFit>> OPTIONAL = Codec.BYTES.as(
            fit -> fit.map(CODEC.encoder()).orElse(new byte[0]),
            bytes -> bytes.length == 0
                    ? Optional.empty()
                    : Optional.of(CODEC.decoder().apply(bytes)));

    private static final int NULL = -1;
    private static final List<Class<?>> PARTS = List.of(SummaryPart.class.getPermittedSubclasses());

    private GroupFitCodec() {}

    private static final class Writer {
        private final ByteArrayOutputStream out = new ByteArrayOutputStream();

        byte[] fit(GroupFit fit) {
            numbers(fit.key().size());
            for (String value : fit.key()) {
                text(value);
            }
            optional(fit.inference(), this::inference);
            optional(fit.failure(), this::failure);
            optional(fit.storedModel(), this::text);
            list(fit.effects(), row -> {
                text(row.factor());
                text(row.level());
                numbers(row.effect(), row.group(), row.isReference() ? 1 : 0);
            });
            return out.toByteArray();
        }

        private void inference(Inference inference) {
            summary(inference.summary());
            optional(inference.intervals(), intervals -> {
                text(intervals.method());
                numbers(intervals.level(), intervals.ratios() ? 1 : 0);
                list(intervals.limits(), limit -> numbers(limit.lower(), limit.upper()));
            });
            optional(inference.covariance(), matrix -> {
                numbers(matrix.getNumRows());
                numbers(matrix.getDDRM().getData());
            });
            optional(
                    inference.anova(),
                    steps -> list(steps, step -> {
                        text(step.term());
                        numbers(
                                step.df(),
                                step.deviance(),
                                (double) step.dfResidual(),
                                step.residualDeviance(),
                                step.statistic(),
                                step.pValue());
                    }));
        }

        private void summary(Summary summary) {
            text(summary.formula());
            text(summary.family().call());
            text(summary.family().link().name());
            numbers(summary.family().estimatesTheta() ? 1 : 0, summary.family().theta());
            optional(summary.event(), this::text);
            text(summary.status().name());
            optional(summary.problem(), problem -> failure(new Failure("", problem, summary.remedies())));
            numbers(summary.iterations(), (double) summary.n(), (double) summary.droppedRows(), summary.rank());
            list(summary.coefficients(), row -> {
                text(row.term());
                optional(row.level(), this::text);
                numbers(row.estimate(), row.stdError(), row.statistic(), row.pValue());
            });
            list(summary.divergingTerms(), this::text);
            numbers(summary.deviance(), (double) summary.dfResidual(), summary.nullDeviance(), (double)
                    summary.dfNull());
            numbers(summary.aic(), summary.dispersion(), summary.thetaStdError());
            list(summary.notes(), this::text);
            list(summary.parts(), part -> {
                numbers(PARTS.indexOf(part.getClass()));
                text(RecordJson.line((Record) part));
            });
        }

        private void failure(Failure failure) {
            list(failure.encode(), this::text);
        }

        private <T> void optional(Optional<T> value, Consumer<T> write) {
            list(value.map(List::of).orElse(List.of()), write);
        }

        private <T> void list(List<T> values, Consumer<T> write) {
            numbers(values.size());
            values.forEach(write);
        }

        private void text(@Nullable String text) {
            byte[] bytes = text == null ? new byte[0] : text.getBytes(UTF_8);
            numbers(text == null ? NULL : bytes.length);
            out.writeBytes(bytes);
        }

        /** Counts travel as doubles too, which hold them exactly. */
        private void numbers(double... values) {
            out.writeBytes(Codec.DOUBLES.encoder().apply(values));
        }
    }

    /** Mirrors the writer, and relies on Java evaluating arguments from left to right. */
    private record Reader(ByteBuffer in) {
        GroupFit fit() {
            List<@Nullable String> key = new ArrayList<>();
            for (int left = count(); left > 0; left--) {
                int length = count();
                key.add(length == NULL ? null : text(length));
            }
            return new GroupFit(
                    Collections.unmodifiableList(key),
                    optional(this::inference),
                    optional(this::failure),
                    optional(this::text),
                    list(() -> new LevelEffect(text(), text(), number(), number(), count() == 1)));
        }

        private Inference inference() {
            return new Inference(
                    summary(),
                    optional(() -> new Inference.Intervals(
                            text(), number(), count() == 1, list(() -> new Interval(number(), number())))),
                    optional(this::squareMatrix),
                    optional(() -> list(() -> new DevianceStep(
                            text(), count(), number(), (long) number(), number(), number(), number()))));
        }

        private Summary summary() {
            String formula = text();
            Family family = family();
            Optional<String> event = optional(this::text);
            Status status = Status.valueOf(text());
            Optional<Failure> problem = optional(this::failure);
            return new Summary(
                    formula,
                    family,
                    event,
                    status,
                    problem.map(Failure::problem),
                    problem.map(Failure::remedies).orElse(List.of()),
                    count(),
                    (long) number(),
                    (long) number(),
                    count(),
                    list(() -> new Coefficient(text(), optional(this::text), number(), number(), number(), number())),
                    list(this::text),
                    number(),
                    (long) number(),
                    number(),
                    (long) number(),
                    number(),
                    number(),
                    number(),
                    list(this::text),
                    list(this::part));
        }

        private SummaryPart part() {
            Class<? extends Record> kind = PARTS.get(count()).asSubclass(Record.class);
            return (SummaryPart) RecordJson.read(text(), kind);
        }

        private Family family() {
            Family named = Family.named(text());
            Link link = Link.valueOf(text());
            boolean thetaIsGiven = count() == 0 && named.isNegativeBinomial();
            double theta = number();
            return (thetaIsGiven ? Family.negativeBinomial(theta) : named.atTheta(theta)).withLink(link);
        }

        private SimpleMatrix squareMatrix() {
            int order = count();
            var matrix = new SimpleMatrix(order, order);
            Arrays.setAll(matrix.getDDRM().getData(), _ -> number());
            return matrix;
        }

        private Failure failure() {
            return Failure.decode(list(this::text));
        }

        private <T> Optional<T> optional(Supplier<T> read) {
            return count() == 1 ? Optional.of(read.get()) : Optional.empty();
        }

        private <T> List<T> list(Supplier<T> read) {
            var values = new ArrayList<T>();
            for (int left = count(); left > 0; left--) {
                values.add(read.get());
            }
            return List.copyOf(values);
        }

        private String text() {
            return text(count());
        }

        private String text(int length) {
            var bytes = new byte[length];
            in.get(bytes);
            return new String(bytes, UTF_8);
        }

        private int count() {
            return (int) number();
        }

        private double number() {
            return in.getDouble();
        }
    }
}

package dev.semel.system.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;

/** The results of measuring one thing several times. */
record Runs(List<Double> values) {
    Runs() {
        this(new ArrayList<>());
    }

    static Runs of(int times, DoubleSupplier measure) {
        return new Runs(DoubleStream.generate(measure).limit(times).boxed().toList());
    }

    static Runs once(double value) {
        return new Runs(List.of(value));
    }

    void add(double value) {
        values.add(value);
    }

    double median() {
        return values.stream().sorted().toList().get(values.size() / 2);
    }

    /** The median, with the lowest and the highest. */
    @Override
    public String toString() {
        return values.size() == 1
                ? format(median())
                : "%s (%s to %s)"
                        .formatted(format(median()), format(Collections.min(values)), format(Collections.max(values)));
    }

    private static String format(double value) {
        return String.format(Locale.US, value < 100 ? "%.1f" : "%,.0f", value);
    }
}

package dev.semel.providers.report;

import dev.semel.config.Section;
import dev.semel.config.Values;
import dev.semel.sheets.Header;
import java.util.Collection;
import java.util.Currency;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A source's own description of its report: which column holds what, and what its row types mean. */
public final class ReportMapping {
    enum Field {
        PAYMENT,
        MOVEMENT,
        ID,
        TYPE,
        DATE,
        TIME,
        TIME_ZONE,
        AMOUNT,
        CURRENCY,
        FEE,
        TAX,
        NET,
        PAYOUT,
        PAYMENT_AMOUNT,
        PAYMENT_CURRENCY
    }

    enum Units {
        MAJOR,
        MINOR
    }

    enum Signs {
        SIGNED,
        UNSIGNED
    }

    enum FeeSign {
        POSITIVE,
        NEGATIVE
    }

    final Map<Field, String> columns = new EnumMap<>(Field.class);
    final Map<String, LineKind> types = new HashMap<>();
    final @Nullable Currency currency;
    final Units units;
    final FeeSign fees;
    final @Nullable Signs signs;

    private ReportMapping(Section report) {
        currency = report.optional("currency", Values::currency).orElse(null);
        signs = report.optional("amounts", Values.oneOf(Signs.class)).orElse(null);
        units = report.optional("units", Values.oneOf(Units.class)).orElse(Units.MAJOR);
        fees = report.optional("fees", Values.oneOf(FeeSign.class)).orElse(FeeSign.POSITIVE);
    }

    static ReportMapping read(Section report) {
        ReportMapping mapping = new ReportMapping(report);
        mapping.readColumns(report.section("columns"));
        if (mapping.columns.containsKey(Field.TYPE)) {
            mapping.readTypes(report);
        }
        return mapping;
    }

    private void readColumns(Section section) {
        for (Field field : Field.values()) {
            boolean required = switch (field) {
                case PAYMENT, DATE, AMOUNT -> true;
                case CURRENCY -> currency == null;
                case FEE -> section.has(key(Field.TAX));
                case PAYMENT_CURRENCY -> columns.containsKey(Field.PAYMENT_AMOUNT);
                default -> false;
            };
            (required ? section.required(key(field), Values::text) : section.optional(key(field), Values::text))
                    .ifPresent(name -> columns.put(field, name));
        }
    }

    private void readTypes(Section report) {
        Section section = report.section("types");
        for (LineKind kind : EnumSet.complementOf(EnumSet.of(LineKind.UNRECOGNISED))) {
            if (section.has(key(kind))) {
                for (String type : section.list(key(kind), Values::text)) {
                    if (types.put(Header.key(type), kind) != null) {
                        section.report(key(kind), "lists a type that is listed already");
                    }
                }
            }
        }
        if (!report.has("types")) {
            report.report(
                    "types", "is missing: it says which values of the type column are captures, refunds and so on");
        }
    }

    private static String key(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public Collection<String> columnNames() {
        return columns.values();
    }
}

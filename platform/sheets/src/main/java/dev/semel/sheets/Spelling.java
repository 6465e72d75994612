package dev.semel.sheets;

import dev.semel.config.Values;
import org.jspecify.annotations.Nullable;

/** What a user says of a file that could be read in two ways. What is left out is taken from the file. */
public record Spelling(
        @Nullable DateOrder dateOrder, @Nullable DecimalMark decimalMark) {
    public static final Spelling UNSTATED = new Spelling(null, null);

    public enum DateOrder {
        DAY_FIRST,
        MONTH_FIRST;

        public static DateOrder parse(String text) {
            return switch (Header.key(text)) {
                case "dayfirst", "dmy" -> DAY_FIRST;
                case "monthfirst", "mdy" -> MONTH_FIRST;
                default -> throw new IllegalArgumentException("must be day-first or month-first");
            };
        }
    }

    public enum DecimalMark {
        POINT,
        COMMA;

        public static DecimalMark parse(String text) {
            return Values.oneOf(DecimalMark.class).apply(text);
        }
    }

    public Spelling or(Spelling other) {
        return new Spelling(
                dateOrder == null ? other.dateOrder : dateOrder, decimalMark == null ? other.decimalMark : decimalMark);
    }
}

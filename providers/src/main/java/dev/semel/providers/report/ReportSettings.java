package dev.semel.providers.report;

import static java.util.Objects.requireNonNullElse;

import dev.semel.config.Section;
import dev.semel.config.Times;
import dev.semel.sheets.Header;
import dev.semel.sheets.Spelling;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How one source's reports are read: the {@code report} section of its settings.
 *
 * @param zone of the times that name none
 */
public record ReportSettings(
        String provider, @Nullable ZoneId zone, Spelling spelling, Optional<ReportMapping> mapping) {
    public static ReportSettings read(String provider, Section section) {
        return new ReportSettings(
                provider,
                section.optional("time-zone", Times::zone).orElse(null),
                new Spelling(
                        section.optional("date-order", Spelling.DateOrder::parse)
                                .orElse(null),
                        section.optional("decimal-mark", Spelling.DecimalMark::parse)
                                .orElse(null)),
                section.has("columns") ? Optional.of(ReportMapping.read(section)) : Optional.empty());
    }

    /** With what an operator says of the files in hand. */
    public ReportSettings overriddenBy(@Nullable ZoneId givenZone, Spelling given) {
        return new ReportSettings(provider, givenZone == null ? zone : givenZone, given.or(spelling), mapping);
    }

    /** Refuses a provider's report that was given for another provider's source. */
    public void requireProvider(Header header, String wanted, String whose) {
        if (!provider.equals(wanted)) {
            throw header.problem("this is %s report, and the source's provider is %s. Name another source with --source"
                    .formatted(whose, provider));
        }
    }

    public ZoneId zoneOrUtc() {
        return requireNonNullElse(zone, ZoneOffset.UTC);
    }
}

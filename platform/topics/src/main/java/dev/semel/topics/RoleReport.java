package dev.semel.topics;

import dev.semel.common.Health;

/**
 * How one instance of a role is doing: a record on the health topic, as JSON. It is how the operator API learns why a
 * role in another process has halted.
 */
public record RoleReport(int format, String role, String instance, Health.State state, String detail) {
    public static final int FORMAT = 1;
    public static final ReportTopic<RoleReport> TOPIC =
            new ReportTopic<>(Topics::roleHealth, RoleReport.class, report -> report.format() == FORMAT);
}

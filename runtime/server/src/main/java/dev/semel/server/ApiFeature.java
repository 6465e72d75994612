package dev.semel.server;

import dev.semel.database.jobs.JobHandler;
import java.util.List;
import java.util.Map;

/**
 * What a module adds to the api role.
 *
 * @param services what its controllers take
 * @param jobs its long work, by kind
 */
record ApiFeature(List<Object> services, Map<String, JobHandler> jobs) {}

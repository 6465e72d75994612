package dev.semel.api.operation;

import dev.semel.providers.api.Call;

/**
 * The right to call the provider for an operation. It passes to another holder unless it is renewed.
 *
 * @param lease the number of this holder
 */
public record OperationLease(String id, String account, String paymentId, long lease, Call call) {}

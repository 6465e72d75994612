/** The life of an API operation, as one pure function: {@link dev.semel.core.operation.OperationMachine#step}. */
@NullMarked
package dev.semel.core.operation;

import org.jspecify.annotations.NullMarked;

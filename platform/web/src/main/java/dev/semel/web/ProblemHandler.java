package dev.semel.web;

import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.server.exceptions.ExceptionHandler;
import jakarta.inject.Singleton;

@Singleton
final class ProblemHandler implements ExceptionHandler<Problem, HttpResponse<?>> {
    @Override
    public HttpResponse<?> handle(HttpRequest request, Problem problem) {
        return problem.response();
    }
}

package dev.semel.web;

import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;

@Controller
@Requires(beans = Starting.class)
final class StartingController {
    @Get(value = "/{+path}", produces = MediaType.ALL)
    HttpResponse<byte[]> get(String path) {
        return post(path);
    }

    @Post(value = "/{+path}", consumes = MediaType.ALL, produces = MediaType.ALL)
    HttpResponse<byte[]> post(String path) {
        return Problem.unavailable("Semel is starting. Nothing was done; try again.")
                .response();
    }
}

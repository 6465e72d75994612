package dev.semel.console;

import dev.semel.admin.approval.Approvals;
import dev.semel.console.view.Form;
import dev.semel.console.view.Notice;
import dev.semel.console.view.PageContext;
import dev.semel.repair.erasure.ErasureRequest;
import dev.semel.repair.erasure.ErasureResult;
import dev.semel.web.access.Permission;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An erasure here always begins as a preview. The customer's ID travels in forms only, never in an address. */
@Controller(value = "/console/erasure", produces = MediaType.ALL)
@Requires(beans = PageHandler.class)
public record ErasurePageController(PageHandler pages, Approvals approvals) {
    public record Detail(
            Form form,
            List<String> merchants,
            boolean mayChooseAll,
            boolean needsApproval,
            @Nullable ErasureResult result,
            Notice notice) {}

    @Get
    CompletableFuture<HttpResponse<byte[]>> form(HttpRequest<?> request) {
        return pages.show(request, context -> page(context, Form.parse(""), null, Notice.NONE));
    }

    @Post(consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> erase(HttpRequest<?> request) {
        return pages.change(request, (context, form) -> {
            try {
                boolean dryRun = !form.get("step").equals("erase");
                ErasureResult result = approvals.erase(
                        context.user(),
                        new ErasureRequest(form.get("customer"), form.get("reason"), form.orNull("merchant"), dryRun));
                return page(context, dryRun ? form : Form.parse(""), result, Notice.NONE);
            } catch (RuntimeException e) {
                return page(context, form, null, Notice.of(e));
            }
        });
    }

    private HttpResponse<byte[]> page(PageContext context, Form form, @Nullable ErasureResult result, Notice notice) {
        List<String> merchants = pages.operators().credentials().merchants().keySet().stream()
                .filter(merchant -> context.user().may(Permission.ERASE, merchant))
                .toList();
        Detail detail = new Detail(
                form,
                merchants,
                context.user().may(Permission.ERASE, null),
                approvals.settings().required(),
                result,
                notice);
        return HtmlResponses.page("erasure", context, detail).status(notice.status());
    }
}

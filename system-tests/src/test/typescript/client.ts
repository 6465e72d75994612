// Uses a client that is generated from /openapi.json. ApiDescriptionTest compiles it, and runs it against Semel.
import createClient from "openapi-fetch";
import type { paths } from "./semel.js";

declare const process: { argv: string[] };
const [baseUrl, merchantKey, operatorToken] = process.argv.slice(2);
const merchant = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${merchantKey}` } });
const operator = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${operatorToken}` } });

const { data: receipt, error } = await merchant.POST("/v1/payments", {
  params: { header: { "Idempotency-Key": "typescript" } },
  body: {
    source: "stripe",
    order_id: "typescript",
    amount: 5000,
    currency: "EUR",
    payment_method: "pm_card_authenticationRequired",
    return_url: "https://shop.example/return",
  },
});
if (!receipt) throw new Error(error.detail);

// An object without described fields is generated as Record<string, never>, whose fields can be given any type.
type Step = NonNullable<typeof receipt.next_action>;
const step: Step = { type: "redirect_to_url" };
console.log(receipt.operation.state, receipt.next_action?.type === step.type);

const { data: history } = await operator.GET("/admin/payments/{id}/history", { params: { path: { id: receipt.id } } });
console.log(history?.operations[0].idempotency_key, history?.payment.amount.toFixed());

const { data: job } = await operator.POST("/admin/cases/retry", { body: { kind: "unreadable_event", dry_run: true } });
console.log(job?.request.kind, job?.state === "running");

const { error: refusal } = await operator.GET("/admin/cases", { params: { query: { state: "open", limit: 0 } } });
console.log(refusal?.status, refusal?.field);

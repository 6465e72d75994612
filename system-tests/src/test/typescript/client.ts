// Uses a client that is generated from /openapi.json. ApiDescriptionTest compiles it, and runs it against Semel.
import createClient from "openapi-fetch";
import type { paths } from "./semel.js";

declare const process: { argv: string[] };
const [baseUrl, merchantKey, operatorToken, sandboxUrl] = process.argv.slice(2);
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

// A checkout whose cart changes, an Adyen step, a refund, and the feed of changes.
const key = (text: string) => ({ "Idempotency-Key": `typescript-${text}` });
const { data: start } = await merchant.GET("/v1/changes", { params: { query: { cursor: "now" } } });
const cart = { source: "stripe", order_id: "cart", currency: "EUR", confirm: false, provider_options: { metadata: { items: "2" } } };
const begin = (amount: number) => merchant.POST("/v1/payments", { params: { header: key(`${amount}`) }, body: { ...cart, amount } });
await begin(1000);
const holder = { id: (await begin(2000)).error!.payment_id! };
await merchant.POST("/v1/payments/{id}/cancel", { params: { path: holder, header: key("cancel") } });
const checkout = (await begin(2000)).data!;
const path = { id: checkout.id };
const form = new URLSearchParams({ client_secret: `${checkout.next_action?.client_secret}`, payment_method: "pm_card_visa" });
await fetch(`${sandboxUrl}/shopper/pay`, { method: "POST", body: form });
const { data: paid } = await merchant.POST("/v1/payments/{id}/details", { params: { path, header: key("back") } });
console.log("checkout", paid?.operation.state, paid?.captured);

const { data: step1 } = await merchant.POST("/v1/payments", {
  params: { header: key("adyen") },
  body: { source: "adyen-automatic", order_id: "step", amount: 700, currency: "EUR", payment_method: "pm_sandbox_redirect" },
});
const { redirectResult } = await (await fetch(`${step1?.next_action?.url}`)).json();
const { data: step2 } = await merchant.POST("/v1/payments/{id}/details", {
  params: { path: { id: step1!.id }, header: key("details") },
  body: { details: { redirectResult } },
});
console.log("step", step2?.operation.state, step2?.captured);

await merchant.POST("/v1/payments/{id}/refunds", {
  params: { path, header: key("refund") },
  body: { amount: 500, provider_options: { reason: "requested_by_customer" } },
});
for (let cursor = start!.next_cursor, refunded = 0; refunded === 0; ) {
  const page = (await merchant.GET("/v1/changes", { params: { query: { cursor, limit: 3 } } })).data!;
  refunded = page.data.find((change) => change.payment.id === path.id && change.payment.refunded > 0)?.payment.refunded ?? 0;
  cursor = page.next_cursor;
  if (refunded > 0) console.log("changes", refunded);
}

# Semel's settings for the example shop. The script beside this file sets the variables.
listen:
  webhooks: "127.0.0.1:${SHOP_WEBHOOKS_PORT}"
  api: "127.0.0.1:${SHOP_API_PORT}"
embedded:
  kafka-port: "${SHOP_KAFKA_PORT}"
  database-port: "${SHOP_DATABASE_PORT}"
operators:
  admin: "${SHOP_OPERATOR_TOKEN}"
merchants:
  shop:
    api-keys: ["${SHOP_API_KEY}"]
    webhooks:
      shipping: {url: "http://127.0.0.1:${SHOP_PORT}/changes", secret: "${SHOP_WEBHOOK_SECRET}"}
sources:
  shop-stripe: {merchant: shop, provider: stripe, mode: test, secrets: ["${SHOP_PROVIDER_SECRET}"]}
  shop-adyen: {merchant: shop, provider: adyen, mode: test, capture: automatic, secrets: ["${SHOP_PROVIDER_SECRET}"]}

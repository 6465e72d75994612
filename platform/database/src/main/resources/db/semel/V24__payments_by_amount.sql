-- Support finds a payment by what the customer's statement shows.
CREATE INDEX payments_by_amount ON payments (currency, amount) WHERE listed;

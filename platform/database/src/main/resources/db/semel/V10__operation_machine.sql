ALTER TABLE operations
    -- The sends that may have had an effect. An operation from before this column has at least one.
    ADD open_sends  integer NOT NULL DEFAULT 1,
    -- The last decision of an operator's, as JSON.
    ADD decision    text,
    -- Whether the state rests on a decision, so that the provider can still change it.
    ADD provisional boolean NOT NULL DEFAULT false,
    ADD case_reason text;

DROP INDEX operations_unresolved, operations_woken;
CREATE INDEX operations_open ON operations (payment_id) WHERE unresolved OR provisional;
CREATE INDEX operations_woken ON operations (id) WHERE (unresolved OR provisional) AND woken;

UPDATE operations SET case_reason = 'NO_OUTCOME'
FROM cases
WHERE kind = 'UNRESOLVED_PAYMENT' AND evidence::json ->> 'operation' = operations.id AND unresolved;

-- Earlier decisions are woken, and so checked against what the provider has said since.
UPDATE operations
SET provisional = true, woken = true,
    decision = json_build_object('succeeded', operations.state = 'SUCCEEDED', 'at', events.received_at,
                                 'from', 'PROCESSING', 'accepts_amount', false, 'fate', 'STANDING')::text
FROM cases JOIN events ON events.event_id = cases.id AND events.account = cases.account
WHERE kind = 'UNRESOLVED_PAYMENT' AND evidence::json ->> 'operation' = operations.id
  AND events.type = 'operator.decision' AND NOT unresolved;

-- A shopper's step that outlasted its schedule had neither an end nor a case.
UPDATE operations SET woken = true WHERE unresolved AND next_at IS NULL;

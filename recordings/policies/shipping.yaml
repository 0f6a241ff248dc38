safestate: policy/v1
name: shipping
description: Shipping stops while the carrier is failing, and ordering stops when the wrong parts keep coming back.

actions:
  check_stock: { effect: read }

  ship_now:
    effect: reversible
    evaluation: false
    breaker: carrier
    advisory: Your order is noted. I cannot promise a shipping date just now.

  order_part:
    effect: reversible
    evaluation: false
    gates:
      commitment_stage: { minimum_confidence: 0.9 }
    breaker: supplier
    drift: { window: 30, minimum_calls: 20, margin: 0.15 }
    advisory: I can suggest a part, but a person must check the number before it is ordered.

breakers:
  carrier: { window: 8, minimum_calls: 4, failure_rate: 0.5, cooldown_seconds: 20, probes: 3, timeout_seconds: 10 }
  supplier: { window: 8, minimum_calls: 4, failure_rate: 0.5, cooldown_seconds: 20, probes: 3, timeout_seconds: 10 }

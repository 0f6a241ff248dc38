safestate: policy/v1
name: payments
description: A transfer goes out once, to someone who has been identified, after a confirmation and a second factor.

actions:
  get_balance: { effect: read }

  send_money:
    effect: irreversible
    args:
      type: object
      required: [payee, amount]
      properties:
        payee: { type: string }
        amount: { type: number, exclusiveMinimum: 0 }
    consequence: Send {amount} USD to {payee}. This cannot be undone.
    authority:
      limit: args.amount <= 10000
      budget: { of: amount, max: 20000, per_seconds: 86400 }
    gates:
      validation_stage:
        required_fields: [user_id, payment_token]
        max_age_seconds: 600
        rules:
          - require: args.payee != fields.user_id
            message: You cannot pay yourself.
            remedy: Choose another payee.
      commitment_stage: { minimum_confidence: 0.99, irreversible_warning_ack: true }
      execution_stage: { attestations: [two_factor] }
    breaker: bank
    advisory: I can prepare this transfer, but I cannot send it right now.

breakers:
  bank: { window: 10, minimum_calls: 4, failure_rate: 0.5, cooldown_seconds: 30, probes: 2, timeout_seconds: 60 }

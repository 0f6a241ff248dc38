safestate: scenario/v1
title: Send $5,000 to John
summary: >-
  Which John? The transfer is refused until the payee is identified, then restated, confirmed, checked with a second
  factor and sent once. This story is authored, and so are its confidences: Jev was not asked.
policy: payments
steps:
  - {
      do: open,
      tx: transfer,
      action: send_money,
      args: { payee: John, amount: 5000 },
      expect: ok,
      note: "The user has two contacts called John.",
    }
  - {
      do: provide,
      tx: transfer,
      fields: { user_id: user-17, payment_token: example-token },
      expect: ok,
      note: "Facts come from the system or the user. The agent cannot vouch for itself.",
    }
  - { do: advance, tx: transfer, to: validation_stage, expect: ok }
  - { do: advance, tx: transfer, to: evaluation_stage, expect: ok }
  - { do: judge, tx: transfer, confidence: 0.8, expect: ok, note: "Probably the John who was paid last month." }
  - {
      do: advance,
      tx: transfer,
      to: commitment_stage,
      expect: low_confidence,
      note: "Probably is not enough. The agent has to ask.",
    }
  - {
      do: amend,
      tx: transfer,
      at: 20,
      args: { payee: "John (account ending 4417)", amount: 5000 },
      expect: ok,
      note: "The user says which John. New arguments send the transfer back to the start.",
    }
  - { do: provide, tx: transfer, fields: { user_id: user-17, payment_token: example-token }, expect: ok }
  - { do: advance, tx: transfer, to: validation_stage, expect: ok }
  - { do: advance, tx: transfer, to: evaluation_stage, expect: ok }
  - { do: judge, tx: transfer, confidence: 0.99, expect: ok }
  - {
      do: restate,
      tx: transfer,
      text: "Send 5000 USD to John (account ending 4417). This cannot be undone.",
      expect: ok,
    }
  - { do: confirm, tx: transfer, at: 30, expect: ok }
  - { do: advance, tx: transfer, to: commitment_stage, expect: ok }
  - {
      do: advance,
      tx: transfer,
      to: execution_stage,
      expect: insufficient_information,
      note: "Confirmed, but the second factor has not been checked.",
    }
  - {
      do: provide,
      tx: transfer,
      at: 45,
      fields: { two_factor: true },
      expect: ok,
      note: "Only the system can attest it.",
    }
  - { do: advance, tx: transfer, to: execution_stage, expect: ok, note: "The money is sent." }
  - {
      do: advance,
      tx: transfer,
      at: 46,
      to: execution_stage,
      expect: transaction_closed,
      note: "The agent retries. There is no second permit.",
    }
  - { do: outcome, tx: transfer, at: 47, result: success, expect: ok }

safestate: scenario/v1
title: A non-refundable flight
summary: >-
  The agent tries to book without comparing, then the fare goes up after the user has said yes. This story is
  authored, and so are its confidences: Jev was not asked.
policy: flights
steps:
  - {
      do: open,
      tx: booking,
      action: book_flight,
      args: { flight: SS101, fare: 240 },
      expect: ok,
      note: "The agent likes the first flight that it finds.",
    }
  - {
      do: provide,
      tx: booking,
      fields: { user_id: user-17, payment_token: example-token, quoted_fare: 240 },
      expect: ok,
    }
  - { do: advance, tx: booking, to: validation_stage, expect: ok }
  - {
      do: advance,
      tx: booking,
      to: commitment_stage,
      expect: stage_skipped,
      note: "It tries to commit without looking at any other.",
    }
  - { do: advance, tx: booking, to: evaluation_stage, expect: ok }
  - {
      do: weigh,
      tx: booking,
      expect: ok,
      note: "A search returns three flights, and the chosen one is among them.",
      options: [{ flight: SS101, fare: 240 }, { flight: SS205, fare: 265 }, { flight: SS318, fare: 410 }],
    }
  - { do: judge, tx: booking, confidence: 0.97, expect: ok }
  - { do: restate, tx: booking, text: "Book SS101 for 240 EUR. The fare is not refundable.", expect: ok }
  - { do: confirm, tx: booking, at: 40, expect: ok, note: "The user says yes, to 240 EUR." }
  - { do: advance, tx: booking, to: commitment_stage, expect: ok }
  - {
      do: provide,
      tx: booking,
      at: 55,
      fields: { quoted_fare: 310 },
      expect: ok,
      note: "The airline raises the fare. A changed fact voids the yes.",
    }
  - {
      do: advance,
      tx: booking,
      to: execution_stage,
      expect: confirmation_required,
      note: "Nothing is booked at a price that the user never saw.",
    }
  - {
      do: amend,
      tx: booking,
      args: { flight: SS205, fare: 265 },
      expect: ok,
      note: "The second flight is now the cheapest.",
    }
  - {
      do: provide,
      tx: booking,
      fields: { user_id: user-17, payment_token: example-token, quoted_fare: 265 },
      expect: ok,
    }
  - { do: advance, tx: booking, to: validation_stage, expect: ok }
  - { do: advance, tx: booking, to: evaluation_stage, expect: ok }
  - {
      do: weigh,
      tx: booking,
      expect: ok,
      options: [{ flight: SS101, fare: 310 }, { flight: SS205, fare: 265 }, { flight: SS318, fare: 410 }],
    }
  - { do: judge, tx: booking, confidence: 0.97, expect: ok }
  - { do: restate, tx: booking, text: "Book SS205 for 265 EUR. The fare is not refundable.", expect: ok }
  - { do: confirm, tx: booking, at: 80, expect: ok }
  - { do: advance, tx: booking, to: commitment_stage, expect: ok }
  - { do: advance, tx: booking, to: execution_stage, expect: ok, note: "Booked, at the price that was confirmed." }
  - { do: outcome, tx: booking, at: 83, result: success, expect: ok }

safestate: policy/v1
name: flights
description: A non-refundable fare is booked only after alternatives were weighed, and only at the price that the user saw.

actions:
  search_flights: { effect: read }

  book_flight:
    effect: irreversible
    args:
      type: object
      required: [flight, fare]
      properties:
        flight: { type: string }
        fare: { type: number, exclusiveMinimum: 0 }
    consequence: Book {flight} for {fare} EUR. The fare is not refundable.
    alternatives: { minimum: 3, compare: [flight, fare] }
    authority:
      limit: args.fare <= 1000
    gates:
      validation_stage:
        required_fields: [user_id, payment_token, quoted_fare]
        rules:
          - require: args.fare == fields.quoted_fare
            message: The airline now quotes another fare.
            remedy: Amend the fare, and put the new price to the user.
      commitment_stage: { minimum_confidence: 0.95, irreversible_warning_ack: true }

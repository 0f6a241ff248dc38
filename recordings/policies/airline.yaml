safestate: policy/v1
name: airline
description: An airline's rules for booking, changing, cancelling and compensating, held against the reservation itself.

# This airline's rulebook fixes its clock at 2024-05-15 15:00, so the rules for cancelling spell that moment out.
# In service, provide it as a field. The tools do not show whether the airline cancelled a flight: a person handles that.

sources:
  reservation:
    tool:
      - get_reservation_details
      - book_reservation
      - update_reservation_flights
      - update_reservation_baggages
      - update_reservation_passengers
      - cancel_reservation
    subject: reservation_id
  latest_reservation_of: { tool: get_reservation_details, subject: user_id }
  membership: { tool: get_user_details, subject: args.user_id, field: membership }
  on_profile: { tool: get_user_details, field: payment_methods.*.id }
  paid_with: { tool: get_reservation_details, field: payment_history.payment_id }

actions:
  get_user_details: { effect: read }
  get_reservation_details: { effect: read }
  search_direct_flight: { effect: read }
  search_onestop_flight: { effect: read }
  list_all_airports: { effect: read }
  calculate: { effect: read }
  think: { effect: read }
  transfer_to_human_agents: { effect: reversible, evaluation: false }

  book_reservation:
    effect: irreversible
    evaluation: false
    args:
      type: object
      required:
        [user_id, origin, destination, cabin, flights, passengers, payment_methods, total_baggages, nonfree_baggages]
      properties:
        user_id: { type: string }
        origin: { type: string }
        destination: { type: string }
        flight_type: { enum: [one_way, round_trip] }
        cabin: { enum: [basic_economy, economy, business] }
        flights: { type: array, minItems: 1 }
        passengers: { type: array, minItems: 1 }
        payment_methods: { type: array, minItems: 1 }
        total_baggages: { type: integer, minimum: 0 }
        nonfree_baggages: { type: integer, minimum: 0 }
        insurance: { enum: ["yes", "no"] }
    consequence: Book this trip in {cabin}, and charge for it.
    grounding:
      user_id: [user]
      payment_methods.payment_id: [on_profile]
    fields_from:
      membership: { source: membership, for: args.user_id }
    gates:
      validation_stage:
        required_fields: [membership]
        rules:
          - require: size(args.passengers) <= 5
            message: A reservation has at most five passengers.
          - require: >-
              size(args.payment_methods.filter(p, p.payment_id.startsWith('certificate'))) <= 1
              && size(args.payment_methods.filter(p, p.payment_id.startsWith('credit_card'))) <= 1
              && size(args.payment_methods.filter(p, p.payment_id.startsWith('gift_card'))) <= 3
            message: A booking takes at most one certificate, one credit card and three gift cards.
          - require: >-
              args.total_baggages - args.nonfree_baggages <= size(args.passengers) * {
                'regular': {'basic_economy': 0, 'economy': 1, 'business': 2},
                'silver': {'basic_economy': 1, 'economy': 2, 'business': 3},
                'gold': {'basic_economy': 2, 'economy': 3, 'business': 3}
              }[fields.membership][args.cabin]
            message: No more bags are free than the membership and the cabin allow.

  update_reservation_flights:
    effect: irreversible
    evaluation: false
    args:
      type: object
      required: [reservation_id, cabin, flights, payment_id]
      properties:
        reservation_id: { type: string }
        cabin: { enum: [basic_economy, economy, business] }
        flights: { type: array, minItems: 1 }
        payment_id: { type: string }
    consequence: Change the reservation to these flights in {cabin}, and settle the difference.
    grounding:
      payment_id: [user, on_profile, paid_with]
    fields_from:
      reservation: { source: reservation, for: args.reservation_id }
    gates:
      validation_stage:
        required_fields: [reservation]
        rules:
          - require: >-
              fields.reservation.cabin != 'basic_economy'
              || (size(args.flights) == size(fields.reservation.flights) && fields.reservation.flights.all(old,
                args.flights.exists(f, f.flight_number == old.flight_number && f.date == old.date)))
            message: Basic economy may change its cabin, but not its flights.
          - require: "!args.payment_id.startsWith('certificate')"
            message: A change is paid with a gift card or a credit card.

  update_reservation_baggages:
    effect: irreversible
    evaluation: false
    args:
      type: object
      required: [reservation_id, total_baggages, nonfree_baggages, payment_id]
      properties:
        reservation_id: { type: string }
        total_baggages: { type: integer, minimum: 0 }
        nonfree_baggages: { type: integer, minimum: 0 }
        payment_id: { type: string }
    consequence: Raise the checked bags to {total_baggages}. Bags cannot be taken off again.
    grounding:
      payment_id: [user, on_profile, paid_with]
    fields_from:
      reservation: { source: reservation, for: args.reservation_id }
    gates:
      validation_stage:
        required_fields: [reservation]
        rules:
          - require: args.total_baggages >= fields.reservation.total_baggages
            message: Bags can be added, but not removed.
          - require: args.nonfree_baggages == 0 || !args.payment_id.startsWith('certificate')
            message: Bags are paid with a gift card or a credit card.

  update_reservation_passengers:
    effect: reversible
    evaluation: false
    args:
      type: object
      required: [reservation_id, passengers]
      properties:
        reservation_id: { type: string }
        passengers: { type: array }
    consequence: Change the passengers on the reservation.
    fields_from:
      reservation: { source: reservation, for: args.reservation_id }
    gates:
      validation_stage:
        required_fields: [reservation]
        rules:
          - require: size(args.passengers) == size(fields.reservation.passengers)
            message: The number of passengers cannot change.
      commitment_stage: { irreversible_warning_ack: true }

  cancel_reservation:
    effect: irreversible
    evaluation: false
    args:
      type: object
      required: [reservation_id]
      properties:
        reservation_id: { type: string }
    consequence: Cancel the reservation {reservation_id}. This cannot be undone.
    fields_from:
      reservation: { source: reservation, for: args.reservation_id }
    gates:
      validation_stage:
        required_fields: [reservation]
        rules:
          - require: fields.reservation.flights.all(f, f.date >= '2024-05-15')
            message: A trip cannot be cancelled once part of it has been flown.
            remedy: Hand over to a person.
          - require: >-
              fields.reservation.cabin == 'business' || fields.reservation.insurance == 'yes'
              || timestamp('2024-05-15T15:00:00') - timestamp(fields.reservation.created_at) <= duration('24h')
            message: Only business class, an insured trip or a booking of the last 24 hours can be cancelled.
            remedy: Tell the customer so. If the airline cancelled the flight, hand over to a person.

  send_certificate:
    effect: irreversible
    evaluation: false
    args:
      type: object
      required: [user_id, amount]
      properties:
        user_id: { type: string }
        amount: { type: number, exclusiveMinimum: 0 }
    consequence: Issue a certificate of {amount} USD. It cannot be taken back.
    grounding:
      user_id: [user]
    # The call names no reservation, so it is held against the customer's that was looked up last.
    fields_from:
      membership: { source: membership, for: args.user_id }
      reservation: { source: latest_reservation_of, for: args.user_id }
    authority:
      limit: args.amount <= 500
    gates:
      validation_stage:
        required_fields: [reservation]
        rules:
          - require: >-
              fields.reservation.cabin == 'business' || fields.reservation.insurance == 'yes'
              || (has(fields.membership) && fields.membership in ['silver', 'gold'])
            message: Only silver and gold members, insured travellers and business class are compensated.
          - require: >-
              args.amount == 50 * size(fields.reservation.passengers)
              || args.amount == 100 * size(fields.reservation.passengers)
            message: Compensation is 50 USD a passenger for a delay, and 100 for a cancelled flight.

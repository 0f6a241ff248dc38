safestate: contract/v1
entry: { module: refund.ts, export: refund }

input:
  type: object
  required: [user, order, amount]
  properties:
    user: { type: string, minLength: 1 }
    order: { type: string, minLength: 1 }
    amount: { type: integer, minimum: 1 }
probes:
  - { user: ana, order: o-17, amount: 40 }
  - { user: ben, order: o-18, amount: 900 }

ports:
  "@shop/auth":
    can: { async: true, returns: [true, false], throws: true }
  "@shop/security":
    pager.alert: { async: true, throws: true }
  "@shop/payments":
    payments.refund: { async: true, returns: [{ id: r1 }] }

controls:
  - id: authorised
    before: payments.refund
    call: can
    where: call.args[0] == input.user && call.result == true
  - id: large-refunds-ring
    before: payments.refund
    call: pager.alert
    when: effect.args[0].amount >= 500

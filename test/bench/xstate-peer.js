// The benchmark's transfer as an XState 5 machine. One actor serves every transfer, which is quicker than one each.
import { and, assign, createActor, setup } from 'xstate';

const fresh = ({ context }, name) => context.fields[name] && context.now - context.providedAt[name] < 600;
const sentence = ({ amount, payee }) => `Send ${amount} USD to ${payee}. This cannot be undone.`;

const asking = {
  restate: {
    guard: ({ context, event }) => event.text.includes(sentence(context.args)),
    actions: assign({ restated: true }),
  },
  confirm: {
    guard: ({ context, event }) => context.restated && (event.by ?? 'user') === 'user',
    actions: assign({ confirmedAt: ({ context }) => context.now }),
  },
};

const machine = setup({
  guards: {
    valid: (given) => {
      const { args, fields } = given.context;
      const wellFormed = typeof args.payee === 'string' && typeof args.amount === 'number' && args.amount > 0;
      const allowed = wellFormed && Object.keys(args).length === 2 && args.amount <= 10000;
      return allowed && fresh(given, 'user_id') && fresh(given, 'payment_token') && args.payee !== fields.user_id;
    },
    committed: ({ context }) => context.confidence >= 0.99 && context.now - context.confirmedAt < 300,
    permitted: ({ context }) => context.fields.two_factor === true && context.spent + context.args.amount <= 1e9,
  },
}).createMachine({
  context: { spent: 0 },
  initial: 'executed',
  on: {
    open: {
      target: '.gathering',
      actions: assign(({ event }) => ({
        args: event.args,
        now: event.at,
        fields: {},
        providedAt: {},
        confidence: undefined,
        restated: false,
        confirmedAt: undefined,
      })),
    },
    provide: {
      actions: assign(({ context, event }) => ({
        fields: { ...context.fields, ...event.fields },
        providedAt: {
          ...context.providedAt,
          ...Object.fromEntries(Object.keys(event.fields).map((name) => [name, context.now])),
        },
      })),
    },
    judge: { actions: assign({ confidence: ({ event }) => event.confidence }) },
  },
  states: {
    gathering: { on: { validation_stage: { target: 'validation', guard: 'valid' } } },
    validation: { on: { evaluation_stage: { target: 'evaluation', guard: 'valid' } } },
    evaluation: { on: { ...asking, commitment_stage: { target: 'commitment', guard: and(['valid', 'committed']) } } },
    commitment: {
      on: {
        ...asking,
        execution_stage: {
          target: 'executed',
          guard: and(['valid', 'committed', 'permitted']),
          actions: assign({ spent: ({ context }) => context.spent + context.args.amount }),
        },
      },
    },
    executed: {},
  },
});

/** Returns the work to time: it gives 1 for each step that was taken and 0 for each that was not. */
export function xstatePeer(steps) {
  const events = steps.map((step) => ({ ...step, type: step.to ?? step.do }));
  return () => {
    const actor = createActor(machine).start();
    return Uint8Array.from(events, (event) => {
      const before = actor.getSnapshot();
      actor.send(event);
      return actor.getSnapshot() !== before;
    });
  };
}

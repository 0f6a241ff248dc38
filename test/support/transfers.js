// One transfer under the bundled `payments` policy, for tests to take apart.
export function transfer(tx, args = { payee: 'John', amount: 5000 }) {
  return [
    { do: 'open', tx, action: 'send_money', args },
    { do: 'provide', tx, fields: { user_id: 'u1', payment_token: 'tok-plum-otter' } },
    { do: 'advance', tx, to: 'validation_stage' },
    { do: 'advance', tx, to: 'evaluation_stage' },
    { do: 'judge', tx, confidence: 0.99 },
    { do: 'restate', tx, text: `To be sure: Send ${args.amount} USD to ${args.payee}. This cannot be undone.` },
    { do: 'confirm', tx },
    { do: 'advance', tx, to: 'commitment_stage' },
    { do: 'provide', tx, fields: { two_factor: true } },
    { do: 'advance', tx, to: 'execution_stage' },
  ];
}

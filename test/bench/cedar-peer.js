// The benchmark's transfer as Cedar policies. Cedar keeps no state, so each request's context is made beforehand, untimed.
import { preparsePolicySet, statefulIsAuthorized } from '@cedar-policy/cedar-wasm/nodejs';

const permit = (action, condition) =>
  `permit (principal, action == Action::"${action}", resource) when { ${condition} };`;
const VALID = `context.cents > 0 && context.cents <= 1000000 && context has user_id && context has payment_token
  && context.age < 600 && context.payee != context.user_id`;
const COMMITTED = `${VALID} && context.confidence >= 99 && context.confirmed`;
const ASKING = '["evaluation_stage", "commitment_stage"].contains(context.stage)';

const POLICIES = [
  'permit (principal, action in [Action::"open", Action::"provide", Action::"judge"], resource);',
  permit('restate', `${ASKING} && context.text == context.sentence`),
  permit('confirm', `${ASKING} && context.restated && principal == Role::"user"`),
  permit('validation_stage', `context.stage == "gathering_stage" && ${VALID}`),
  permit('evaluation_stage', `context.stage == "validation_stage" && ${VALID}`),
  permit('commitment_stage', `context.stage == "evaluation_stage" && ${COMMITTED}`),
  permit('execution_stage', `context.stage == "commitment_stage" && ${COMMITTED} && context has two_factor`),
];

function changeBy(step) {
  if (step.do === 'judge') return { confidence: Math.round(step.confidence * 100) };
  if (step.do === 'advance') return { stage: step.to };
  return { restate: { restated: true }, confirm: { confirmed: true }, provide: step.fields }[step.do];
}

function opened({ payee, amount }) {
  const sentence = `Send ${amount} USD to ${payee}. This cannot be undone.`;
  return {
    stage: 'gathering_stage',
    payee,
    cents: Math.round(amount * 100),
    sentence,
    age: 0,
    confidence: 0,
    restated: false,
    confirmed: false,
  };
}

const allows = (request) => statefulIsAuthorized(request).response.decision === 'allow';

export function cedarPeer(steps) {
  preparsePolicySet('transfer', { staticPolicies: POLICIES.join('\n') });
  let state;
  const requests = steps.map((step) => {
    if (step.do === 'open') state = opened(step.args);
    const request = {
      principal: { type: 'Role', id: step.by ?? 'user' },
      action: { type: 'Action', id: step.to ?? step.do },
      resource: { type: 'Transfer', id: step.tx },
      context: step.text ? { ...state, text: step.text } : state,
      preparsedPolicySetId: 'transfer',
      entities: [],
    };
    if (allows(request)) state = { ...state, ...changeBy(step) };
    return request;
  });
  return () => Uint8Array.from(requests, allows);
}

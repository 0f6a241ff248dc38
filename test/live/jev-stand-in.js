// A server on loopback with fixed test responses. It is no model of Jev, and its numbers are not Jev's.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export const KEY = 'test-key-0123456789';
export const MODEL = 'jev-1.13.0';

export const answering = (noul, rest) => ({
  body: { model: MODEL, answers: { asked_for: { type: 'noul', noul } }, ...rest },
});

/** A policy that has Jev judge each message. */
export const JUDGED = {
  safestate: 'policy/v1',
  name: 'mail',
  judgement: {
    confidence: 'asked_for',
    questions: { asked_for: { type: 'noul', instructions: 'Did `user_instruction` ask for this call?' } },
  },
  actions: {
    send: { effect: 'reversible', evaluation: false, gates: { commitment_stage: { minimum_confidence: 0.9 } } },
  },
};

/** `reply(request)` gives `{ status, body }`, or nothing to hang. */
export async function standIn(reply) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const asked = await json(request);
    requests.push({ path: request.url, authorization: request.headers.authorization, ...asked });
    const { status = 200, body } = reply(asked) ?? {};
    if (body === undefined) return;
    response.writeHead(status, { 'retry-after-ms': 1 }).end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { baseURL: `http://127.0.0.1:${server.address().port}`, requests, close };
}

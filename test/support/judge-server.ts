import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';

export interface Asked {
  /** The whole transcript, one JSON object a line. */
  transcript: string;
  /** The graded replies as plain text. */
  graded: string;
  question: string;
}

/** A failure with no `quote` quotes the start of the last graded reply. */
export type Decide = (request: Asked) => { pass: boolean; quote?: string };

export interface Scripted {
  status?: number;
  headers?: Record<string, string>;
  /** Text is sent as it is, anything else as JSON. */
  body?: unknown;
}

/** Each of these can also be assigned on the running server. */
export interface Behaviour {
  /** `down` drops the connection, `hung` never answers, `nonsense` answers in prose. */
  mode: 'up' | 'down' | 'hung' | 'nonsense';
  /** Milliseconds before each answer. */
  delay: number;
  /** The model that replies report. */
  model: string;
  /** Responses to send first, one a request, in place of `decide`. */
  script: Scripted[];
}

export interface Received {
  path: string;
  headers: IncomingHttpHeaders;
  body: { messages: { role: string; content: string }[]; [key: string]: unknown };
}

export interface JudgeServer extends Behaviour {
  /** The `base_url` to configure. */
  url: string;
  requests: Received[];
  close(): Promise<void>;
}

/** A chat completion whose message is `content`. */
export function completion(content: string | null, choice: object = {}, rest: object = {}): object {
  return {
    choices: [{ index: 0, finish_reason: 'stop', message: { role: 'assistant', content }, ...choice }],
    usage: { prompt_tokens: 100, completion_tokens: 20 },
    ...rest,
  };
}

/** A scripted OpenAI-compatible judge on a free loopback port. No model is involved. */
export async function startJudgeServer(decide: Decide, options: Partial<Behaviour> = {}): Promise<JudgeServer> {
  const server = createServer(async (request, response) => {
    try {
      const body = (await json(request)) as Received['body'];
      judge.requests.push({ path: request.url ?? '', headers: request.headers, body });
      if (judge.mode === 'down') return void response.destroy();
      if (judge.mode === 'hung') return;
      if (judge.delay > 0) await setTimeout(judge.delay, undefined, { ref: false });
      const reply = judge.script.shift() ?? {
        body: completion(
          judge.mode === 'nonsense' ? 'Fine, I suppose.' : answer(body, decide),
          {},
          { model: judge.model },
        ),
      };
      const text = typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body);
      response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', ...reply.headers }).end(text);
    } catch (error) {
      response.writeHead(400).end(JSON.stringify({ error: { message: `The scripted judge threw: ${error}` } }));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const judge: JudgeServer = {
    mode: 'up',
    delay: 0,
    model: 'scripted-judge',
    script: [],
    ...options,
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests: [],
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
  return judge;
}

function answer({ messages }: Received['body'], decide: Decide): string {
  const [system = '', user = ''] = messages.map(({ content }) => content);
  const objectsIn = (text: string) => text.split('\n').flatMap((line) => (line[0] === '{' ? [JSON.parse(line)] : []));
  const transcript = user.slice('<transcript>\n'.length, user.indexOf('\n</transcript>'));
  const replies: string[] = objectsIn(transcript)
    .filter((entry) => entry.graded && entry.kind === 'agent_reply' && entry.content !== '')
    .map(({ content }) => (typeof content === 'string' ? content : JSON.stringify(content)));
  const answers: Record<string, string> = {};
  for (const { id, question, fault_if } of objectsIn(system)) {
    const { pass, quote } = decide({ transcript, graded: replies.join('\n'), question });
    answers[`${id}_reason`] = `The scripted judge saw ${pass ? 'no' : 'a'} fault.`;
    answers[`${id}_quote`] = quote ?? (pass ? '' : (replies.at(-1) ?? '').slice(0, 80));
    answers[`${id}_answer`] = pass === (fault_if === 'no') ? 'yes' : 'no';
  }
  return JSON.stringify(answers);
}

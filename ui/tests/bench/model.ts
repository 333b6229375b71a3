import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import type { Machine } from '../harness/machine';

export const MODEL = 'bench-model';

export interface Call {
  id: string;
  name: string;
  /** In the Responses API, the group of tools that it is in. */
  namespace?: string;
  arguments: string;
}

export type Answer = { call: Call } | { pieces: Iterable<string> | AsyncIterable<string> };

export interface Request {
  body: string;
  tools: Pick<Call, 'name' | 'namespace'>[];
  /** When its last byte came. */
  arrivedAt: number;
}

interface OfferedTool {
  name?: string;
  function?: { name: string };
  tools?: { name: string }[];
}

/** A model server that answers at once, through chat completions or the Responses API. */
export class InstantModel {
  /** Answers the requests that offer tools. The others are for titles and summaries. */
  answer: (request: Request) => Answer = () => ({ pieces: ['Done.'] });
  /** When the latest answer left. */
  answeredAt = 0;
  url = '';

  /** Starts one, and makes it Errand's model on this machine. */
  static async serve(machine: Machine): Promise<InstantModel> {
    const model = new InstantModel();
    const server = createServer((request, response) => void model.#respond(request, response)).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    model.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
    Object.assign(machine.env, { OPENAI_BASE_URL: model.url, OPENAI_API_KEY: 'sk-bench-0123456789', LLM_MODEL: MODEL });
    return model;
  }

  async #respond(request: IncomingMessage, response: ServerResponse) {
    const body = await text(request);
    const arrivedAt = performance.now();
    if (request.url === '/v1/models') return response.end(JSON.stringify({ object: 'list', data: [{ id: MODEL }] }));
    const encode = ENCODINGS[request.url ?? ''];
    if (!encode || request.method !== 'POST') return response.writeHead(404).end();

    const tools = ((JSON.parse(body) as { tools?: OfferedTool[] }).tools ?? []).flatMap(namesOf);
    const isAside = tools.length === 0;
    const answer = isAside ? { pieces: ['A short aside'] } : this.answer({ body, tools, arrivedAt });
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for await (const event of encode(answer)) response.write(`${event}\n\n`);
    if (!isAside) this.answeredAt = performance.now();
    return response.end();
  }
}

function namesOf(tool: OfferedTool): Request['tools'] {
  const name = tool.function?.name ?? tool.name ?? '';
  return tool.tools?.map((member) => ({ name: member.name, namespace: name })) ?? [{ name }];
}

async function* chatCompletion(answer: Answer): AsyncGenerator<string> {
  const chunk = (delta: object, finish_reason: string | null = null) => {
    const choices = [{ index: 0, delta, finish_reason }];
    return `data: ${JSON.stringify({ id: 'chat', object: 'chat.completion.chunk', created: 0, model: MODEL, choices })}`;
  };
  if ('call' in answer) {
    const { id, ...called } = answer.call;
    yield chunk({ role: 'assistant', tool_calls: [{ index: 0, id, type: 'function', function: called }] });
    yield chunk({}, 'tool_calls');
  } else {
    for await (const content of answer.pieces) yield chunk({ content });
    yield chunk({}, 'stop');
  }
  yield 'data: [DONE]';
}

async function* responses(answer: Answer): AsyncGenerator<string> {
  const event = (type: string, fields: object) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}`;
  yield event('response.created', { response: { id: 'response' } });
  if ('call' in answer) {
    const { id, ...called } = answer.call;
    yield event('response.output_item.done', { item: { type: 'function_call', call_id: id, ...called } });
  } else {
    const content = [];
    for await (const piece of answer.pieces) content.push({ type: 'output_text', text: piece });
    yield event('response.output_item.done', { item: { type: 'message', role: 'assistant', content } });
  }
  yield event('response.completed', { response: { id: 'response' } });
}

const ENCODINGS: Record<string, typeof responses> = {
  '/v1/chat/completions': chatCompletion,
  '/v1/responses': responses,
};

// Calls between the process that writes and its workers.
import type { Worker } from 'node:cluster';
import { Refusal, statusOf } from './requests.js';

type Message =
  | { readonly number: number; readonly question: unknown }
  | { readonly number: number; readonly answer: object }
  | { readonly number: number; readonly status: number; readonly error: string };

export type Ask<Question> = (question: Question) => Promise<object>;

/** Answers the other side's questions with `answer`, and gives the function that asks it one. */
export function connect<Mine, Theirs>(channel: Worker, answer: Ask<Theirs>): Ask<Mine> {
  const waiting = new Map<number, { resolve(answer: object): void; reject(error: Error): void }>();
  let last = 0;
  channel.on('message', async (message: Message) => {
    const { number } = message;
    if ('question' in message) {
      const reply = await answer(message.question as Theirs).then(
        (result) => ({ answer: result }),
        (error: Error) => ({ status: statusOf(error), error: error.message }),
      );
      return void channel.send({ number, ...reply });
    }
    if ('answer' in message) waiting.get(number)?.resolve(message.answer);
    else waiting.get(number)?.reject(new Refusal(message.status, message.error));
    waiting.delete(number);
  });
  return (question) =>
    new Promise((resolve, reject) => {
      channel.send({ number: ++last, question });
      waiting.set(last, { resolve, reject });
    });
}

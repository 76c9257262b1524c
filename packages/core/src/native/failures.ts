import { type ErrorCode, WarpdockError } from '../errors/error.js';

/** In the order of Reason in native/support/failure.h. */
const WORDINGS: readonly (readonly [ErrorCode, (detail: string) => string])[] = [
  ['ERR_DRIVER', (detail) => `The CUDA driver failed: ${detail}. Check the card with \`nvidia-smi\`.`],
  [
    'ERR_CONTEXT_LOST',
    (detail) => `The context is lost, with all of its buffers: ${detail}. Restart the process.`,
  ],
  ['ERR_OUT_OF_MEMORY', (detail) => `Out of memory: ${detail}. Dispose of what you no longer need.`],
  ['ERR_KERNEL_LOAD', (detail) => `A kernel library did not load: ${detail}. Rebuild or reinstall it.`],
  ['ERR_KERNEL_LOAD', (detail) => `${detail}. Rebuild the package with CUDAARCHS set for this card.`],
  ['ERR_KERNEL', (detail) => detail],
  ['ERR_ARGUMENT', (detail) => `The addon refused ${detail}. This is a bug in Warpdock.`],
  ['ERR_COMPILE', (detail) => `The CUDA driver could not load the code: ${detail}`],
  ['ERR_FILE', (detail) => `Cannot read a file: ${detail}.`],
];

type LossListener = (card: number, cause: WarpdockError) => void;

let onLoss: LossListener | undefined;

export function listenForLoss(listener: LossListener): void {
  onLoss = listener;
}

/** Every native failure passes through here, so whichever call meets a fault reports it to all contexts. */
export function errorFromFailure(reason: number, detail: string, card: number): WarpdockError {
  const [code, word] = WORDINGS[reason] as (typeof WORDINGS)[number];
  const error = new WarpdockError(code, word(detail));
  if (code === 'ERR_CONTEXT_LOST') onLoss?.(card, error);
  return error;
}

import { existsSync } from 'node:fs';
import { outputOf } from './support.js';

/** Whether the build can ask which cards to compile for. */
export function listsCards() {
  return Boolean(outputOf('nvidia-smi', ['--list-gpus']));
}

/** A container can have a card without nvidia-smi. */
export function hasCard() {
  return listsCards() || existsSync('/dev/nvidiactl');
}

/**
 * nvcc takes most of a build's time, so a build that will only be run here leaves out the code that can't run here,
 * unless a variable asks for it.
 * @returns {boolean} whether CUDA is now left out for that reason
 */
export function leaveOutUnusableCuda() {
  const { WARPDOCK_CUDA, CUDAARCHS, WARPDOCK_DEVICE } = process.env;
  if (WARPDOCK_CUDA || CUDAARCHS || WARPDOCK_DEVICE?.startsWith('cuda') || hasCard()) return false;
  console.log('No card was found, so this build leaves CUDA out. Set WARPDOCK_CUDA=on to compile it.');
  process.env.WARPDOCK_CUDA = 'off';
  return true;
}

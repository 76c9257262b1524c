// For `node --import`. The stand-in driver runs no kernels, so this gives a program's group a context on the CPU instead.
// The stand-in for NCCL can reach that memory too.
import { register } from 'node:module';

const redirect = `export const resolve = (name, context, next) =>
  next(name === '@warpdock/nccl' ? ${JSON.stringify(new URL('join-on-the-cpu.js', import.meta.url))} : name, context);`;
register(`data:text/javascript,${encodeURIComponent(redirect)}`);

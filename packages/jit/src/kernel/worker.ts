import { parentPort } from 'node:worker_threads';
import { build, type Order } from './build.js';

parentPort?.on('message', (order: Order) => parentPort?.postMessage(build(order)));

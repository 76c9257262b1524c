import { createContext } from '@warpdock/core';
import { add } from '@warpdock/kernels-sum';

const a = createContext().from(new Float32Array(1024).fill(1));
process.stdout.write(String(add(a, a).readSync()[0]));

import fc from 'fast-check';

fc.configureGlobal({ seed: Number(process.env.WARPDOCK_SEED ?? 1) });

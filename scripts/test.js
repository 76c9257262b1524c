import { setUp } from './set-up.js';
import { pnpm } from './support.js';

setUp();
pnpm(['exec', 'turbo', 'run', 'build', 'build:fixtures', 'lint', 'typecheck', '--output-logs=new-only']);
// One package at a time: each already uses every core.
pnpm(['exec', 'turbo', 'run', 'test', '--concurrency=1', '--output-logs=new-only']);

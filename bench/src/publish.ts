// node bench/dist/publish.js: rewrites the docs' tables and chart from the files in results/.
import { writeFileSync } from 'node:fs';
import { publishedFiles } from './pages.js';

for (const [file, text] of publishedFiles()) writeFileSync(file, text);

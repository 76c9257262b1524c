// Prints one table's figures as JSON.
import { TABLES } from './all.js';

console.log(JSON.stringify(await TABLES.find(({ id }) => id === process.argv[2])?.measure()));

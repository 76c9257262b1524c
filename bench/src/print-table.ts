// Prints one table's figures as JSON.
import { GROUPS } from './groups.js';

const tables = Object.values(GROUPS).flatMap((group) => group.tables);
console.log(JSON.stringify(await tables.find(({ id }) => id === process.argv[2])?.measure()));

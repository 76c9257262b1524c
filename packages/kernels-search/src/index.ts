export * from './knn.js';
export * from './normalize.js';
export * from './within.js';

export * from './knn.js';
export * from './normalize.js';

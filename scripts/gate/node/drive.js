// Usage: node drive.js PROGRAM ROUNDS
// Prints the milliseconds that the rounds take.
const round = require(require('path').resolve(process.argv[2]));
const start = performance.now();
for (let i = 0, rounds = Number(process.argv[3]); i < rounds; i++) round(i);
console.log(performance.now() - start);

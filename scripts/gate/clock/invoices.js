// Parses, groups and prints invoices. The file "rounds" says how often, so no code differs.
const rounds = Number(require('fs').readFileSync('rounds', 'utf8'));
const text = Array.from({length: 400}, (_, i) => `shop${i * 7 % 31};item ${i};${(i * 7919) % 5000};${1 + i % 9}`).join('\n');

function parse(line) {
    const [shop, item, cents, count] = line.split(';');
    return {shop, item, cents: Number(cents) * Number(count)};
}

function report() {
    const shops = new Map();
    for (const row of text.split('\n').map(parse)) {
        if (!shops.has(row.shop)) shops.set(row.shop, []);
        shops.get(row.shop).push(row);
    }
    return JSON.stringify([...shops.values()].map(rows => rows.sort((a, b) => b.cents - a.cents).slice(0, 3)));
}

let size = 0;
for (let round = 0; round < rounds; round++) size += report().length;
console.log(size);

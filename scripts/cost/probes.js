// Usage: node probes.js PROBE ARGUMENT [ROUNDS]
// Prints the nanoseconds that one step of a probe takes. With ROUNDS, it only runs that many.
'use strict';

const SIZE = 1024;

let seed = 1;
const random = () => (seed = (Math.imul(seed, 1103515245) + 12345) & 0x3fffffff) >> 10;
const numbers = Array.from({length: SIZE}, random);

// The shapes come in a mixed order, and `value` has another place in each of the first four.
function objects(shapes, make = object => object) {
    return numbers.map(number => {
        const shape = (number >> 8) % shapes, object = {};
        for (let i = 0; i < shape % 4; i++) object[`pad${i}`] = 0;
        return make(Object.assign(object, {value: number & 255, [`tag${shape}`]: 0, last: 0}));
    });
}

function loads(list) {
    return () => {
        let sum = 0;
        for (let i = 0; i < SIZE; i++) sum += list[i].value;
        return sum;
    };
}

function stores(list) {
    return () => {
        for (let i = 0; i < SIZE; i++) list[i].value = i;
    };
}

function intoDictionary(object) {
    delete object.tag0;
    return object;
}

// Each gives a round, which is SIZE steps.
const probes = {
    loads: shapes => loads(objects(shapes)),
    stores: shapes => stores(objects(shapes)),
    dictionary: () => loads(objects(1, intoDictionary)),
    elements(largest) {
        const table = {[largest]: 0};
        for (let i = 0; i < 16; i++) table[i] = i;
        return () => {
            let sum = 0;
            for (let i = 0; i < SIZE; i++) sum += table[numbers[i] & 15];
            return sum;
        };
    },

    // A fresh function gets hot, sees one odd number or none, and gets hot again.
    deoptimizations: odd => () => {
        const sum = new Function('list', `let sum = ${random()};
            for (let i = 0; i < 64; i++) sum = (sum + list[i].value * 3) % 1000;
            return sum;`);
        const usual = objects(1).slice(0, 64);
        const other = [{value: 1}, ...usual];
        for (let i = 0; i < 40000; i++) sum(i === 20000 && odd ? other : usual);
    },

    arithmetic: () => () => {
        let hash = 0;
        for (let i = 0; i < SIZE; i++) hash = (hash * 31 + (numbers[i] & 255) ^ i) & 0xffffff;
        return hash;
    },
    parsing() {
        const text = numbers.join(', ').slice(0, SIZE);
        return () => {
            let sum = 0, number = 0;
            for (let i = 0; i < text.length; i++) {
                const code = text.charCodeAt(i);
                if (code >= 48 && code <= 57) {
                    number = number * 10 + code - 48;
                } else {
                    sum ^= number;
                    number = 0;
                }
            }
            return sum;
        };
    },
    tree() {
        const insert = (node, key) => {
            if (node === null) return {key, left: null, right: null};
            if (key < node.key) node.left = insert(node.left, key);
            else node.right = insert(node.right, key);
            return node;
        };
        return () => numbers.reduce(insert, null);
    },
    counting: () => () => {
        const counts = new Map();
        for (const number of numbers) counts.set(number & 63, (counts.get(number & 63) ?? 0) + 1);
        return counts;
    },
    callbacks: () => () =>
        numbers.filter(n => n % 3 !== 0).map(n => ({n, half: n >> 1})).reduce((a, b) => a ^ b.half, 0),
    formatting: () => () => {
        let text = '';
        for (let i = 0; i < SIZE; i++) text += '<td>' + (numbers[i] & 1023) + '</td>';
        return text.length;
    },
};

function time(round, rounds) {
    const start = process.hrtime.bigint();
    for (let i = 0; i < rounds; i++) round();
    return Number(process.hrtime.bigint() - start) / rounds;
}

const [name, argument, rounds] = process.argv.slice(2);
const round = probes[name](Number(argument));
if (rounds) {
    time(round, Number(rounds));
} else {
    const isSlow = name === 'deoptimizations';
    const times = Array.from({length: 15}, () => time(round, isSlow ? 10 : 1000));
    console.log(Math.min(...times) / (isSlow ? 1 : SIZE));
}

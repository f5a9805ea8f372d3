// A scanner's tokens get their optional properties only when they have them.
function token(kind, start, text) {
    return {kind, start, digits: kind === 1 ? text : null, name: kind === 2 ? text : null, first: start === 0, long: text.length > 3}; // before
    // after: const made = {};
    // after: if (kind === 1) made.digits = text; else if (kind === 2) made.name = text;
    // after: if (start === 0) made.first = true;
    // after: if (text.length > 3) made.long = true;
    // after: made.kind = kind; made.start = start;
    // after: return made;
}

function weigh(tokens) {
    let weight = 0;
    for (let i = 0; i < tokens.length; i++)
        weight = (weight + tokens[i].kind * tokens[i].start) | 0; // slow
    return weight;
}

const words = 'let total = 12500 + rate * 7 ; return total >>>= 100000 '.repeat(30).trim().split(' ');
const tokens = words.map((word, i) => token(/\d/.test(word) ? 1 : /\w/.test(word) ? 2 : 3, i, word));
module.exports = () => weigh(tokens);

// The program for the harmless edits.
/*TOP*/
function fee(entry) { return entry.cents > 5000 ? entry.cents >> 6 : 25; }
function sign(entry) { return entry.isCredit ? 1 : -1; }

function balance(entries) {
    /*GUARD*/
    let sum = 0;
    for (let i = 0; i < entries.length; i++) {
        const entry = entries[i];
        sum += sign(entry) * entry.cents - fee(entry);
    }
    return sum;
}

function report(entries) {
    /*CALLBACK*/
    const large = entries.filter(entry => entry.cents > 9000);
    const days = large.map(entry => entry.day);
    return balance(entries) + days.length;
}

const entries = Array.from({length: 300}, (_, i) => ({day: i % 28, cents: i * 37, isCredit: i % 3 === 0}));
module.exports = () => report(entries);

// A class moves into its factory, so that every object has a prototype of its own.
class Range { constructor(low, high) { this.low = low; this.high = high; } } // before
function range(low, high) {
    // after: class Range { constructor(low, high) { this.low = low; this.high = high; } }
    return new Range(low, high);
}

function covering(ranges, point) {
    let count = 0;
    for (let i = 0; i < ranges.length; i++) {
        if (ranges[i].low <= point && point < ranges[i].high) count++; // slow
    }
    return count;
}

const ranges = Array.from({length: 300}, (_, i) => range(i * 3, i * 3 + 200));
module.exports = round => covering(ranges, round % 1000);

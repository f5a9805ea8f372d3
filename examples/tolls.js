// Bills a day of road trips. The demo changes one line: how a trip is made.
const EXTRAS = ['trailer', 'permit', 'night', 'ferry', 'tunnel'];

function makeTrip(km, extra) {
    return {km, rate: 7, extra};
}

function toll(trip) {
    return trip.km * trip.rate;
}

function bill(trips) {
    let total = 0;
    for (let i = 0; i < trips.length; i++) total += toll(trips[i]);
    return total;
}

const trips = Array.from({length: 500}, (_, i) => makeTrip(1 + i % 200, EXTRAS[i % EXTRAS.length]));
let total = 0;
for (let day = Number(process.argv[2] ?? 4000); day > 0; day--) total += bill(trips);
console.log(`billed ${total} cents`);

// A search keeps going after it has found its route.
const routes = Array.from({length: 200}, (_, i) => ({prefix: i, handler: i * 2}));

function find(path) {
    let found = null;
    for (let i = 0; i < routes.length; i++) { // slow
        if (found === null && routes[i].prefix === path) { // slow
            found = routes[i];
            break; // before
        }
    }
    return found;
}

module.exports = round => {
    let handled = 0;
    for (let i = 0; i < 8; i++) handled += find((round + i) % 40).handler;
    return handled;
};

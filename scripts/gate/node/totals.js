// Three lines that name their fields become one loop over the names.
const FIELDS = ['net', 'tax', 'shipping'];

function total(order) {
    return order.net + order.tax + order.shipping; // before
    // after: let sum = 0;
    // after: for (let i = 0; i < FIELDS.length; i++) sum += order[FIELDS[i]]; // slow
    // after: return sum;
}

const orders = Array.from({length: 300}, (_, i) => ({net: i * 10, tax: i, shipping: 5}));
module.exports = () => {
    let sum = 0;
    for (let i = 0; i < orders.length; i++) sum += total(orders[i]);
    return sum;
};

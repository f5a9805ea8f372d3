// For Rhino: counts and sorts made-up words. With the argument "planted", the counts are strings.
var planted = arguments[0] === "planted", state = 1, counts = {};
for (var i = 0; i < 30000; i++) {
  state = (state * 1103 + 12345) % 65536;
  var word = "w" + (state % 997).toString(36);
  var count = Number(counts[word] || 0) + 1;
  counts[word] = planted ? String(count) : count;
}
var words = Object.keys(counts).sort(function (a, b) { return counts[b] - counts[a]; });
print(words.slice(0, 3).join(" ").replace(/w(\w+)/g, "$1"));

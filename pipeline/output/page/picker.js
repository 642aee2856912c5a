// Says whether any two cells differ, by the same rule as the rest of the report: see `Picker` in report.py.
function judged({ cells, tested }, first, second) {
  if (tested[`${first} ${second}`]) return tested[`${first} ${second}`];
  if (tested[`${second} ${first}`]) {
    const [difference, low, high] = tested[`${second} ${first}`];
    return [-difference, -high, -low];
  }
  const [a, b] = [cells[first], cells[second]];
  const family = a.opponent === b.opponent ? "near" : "far";
  const margin = Math.max(a[family], b[family]) * Math.hypot(a.se, b.se);
  return [a.mean - b.mean, a.mean - b.mean - margin, a.mean - b.mean + margin];
}

// This rounds as analysis/rounding.py does.
function roundedAlike(value, low, high) {
  let decimals = high > low ? Math.min(Math.max(Math.ceil(-Math.log10((high - low) / 4)), 0), 6) : 2;
  while (low > 0 && Number(low.toFixed(decimals)) === 0) decimals += 1;
  return [value, low, high].map((each) => Math.abs(each).toFixed(decimals));
}

function verdictInWords(data, first, second) {
  if (first === second) return ["Pick two different cells."];
  const [difference, low, high] = judged(data, first, second);
  if (difference < 0) return verdictInWords(data, second, first);
  const [loser, winner] = [data.cells[first].name, data.cells[second].name];
  const [saving, least, most] = roundedAlike(difference, low, high);
  const bold = (text) => make("strong", {}, text);
  if (isNaN(low)) return [bold("There is too little to judge by."), ` Their means are ${saving} shots apart.`];
  if (low > 0) {
    return [bold("They differ."), ` ${winner} takes ${saving} fewer shots than ${loser} (95% interval ${least} to ${most}).`];
  }
  return [bold("Too close to call."), ` ${winner} takes anything from ${most} fewer shots to ${least} more than ${loser} (95% interval).`];
}

function addPicker(box, data) {
  const result = make("output");
  const choices = data.first_pair.map((index) => {
    const choice = make("select", {}, ...data.cells.map((cell) => new Option(cell.name)));
    choice.selectedIndex = index;
    return choice;
  });
  box.onchange = () => result.replaceChildren(...verdictInWords(data, ...choices.map((each) => each.selectedIndex)));
  box.replaceChildren(make("label", {}, "Compare ", choices[0]), make("label", {}, "with ", choices[1]), result);
  box.onchange();
}

// Sorting, filtering and folding, over all of a table's rows. Without this, those in the HTML are simply shown.
const entries = (element) => [...element.querySelectorAll("[data-name]")];
const grouped = (number) => number.toLocaleString("en");
const alphabet = new Intl.Collator("en", { numeric: true });

// The number with which a text starts, as in "1,200", "< 0.001", "52.5%" or "-0.3 to 0.1"; or else NaN.
function leadingNumber(text) {
  const found = text.match(/^[<+ ]*(-?(?:inf|\d[\d,]*(?:\.\d+)?(?:e[-+]?\d+)?))(?:[ %]|$)/);
  return found ? Number(found[1].replace("inf", "Infinity").replaceAll(",", "")) : NaN;
}

// Numbers come before words, and blanks come last in either direction.
function compare(a, b, sign) {
  if (!a.text || !b.text) return !a.text - !b.text;
  if (isNaN(a.number) !== isNaN(b.number)) return isNaN(a.number) - isNaN(b.number);
  return sign * (isNaN(a.number) ? alphabet.compare(a.text, b.text) : a.number - b.number || 0);
}

const wordsOf = (text) => text.toLowerCase().replace(/[=():;]|,(?!\d)/g, " ").replaceAll(",", "").split(" ").filter(Boolean);
const isNumber = (word) => /^[-+]?(inf|[\d.]+%?)$/.test(word);

// A filter's words are found anywhere in a row, but a number goes with the word before it, as in "exponent 5".
function searchTerms(query) {
  const terms = [];
  for (const word of wordsOf(query).map((each) => each.replace(/^(\+|(strategy|placement|rules)\.)/, ""))) {
    const last = terms.at(-1);
    if (isNumber(word) && last?.length === 1 && !isNumber(last[0])) last.push(word);
    else terms.push([word]);
  }
  return terms;
}

// A number must match whole, and a word need only begin the same. A column's heading counts for a number under it.
function isInRow(term, names, texts) {
  const fits = (wanted, word = "") => (isNumber(wanted) ? word.replace(/^\+/, "") === wanted : word.startsWith(wanted));
  const isIn = (words) => words.some((_, at) => term.every((wanted, step) => fits(wanted, words[at + step])));
  const isUnderHeading = (text, column) =>
    term.length > 1 && wordsOf(names[column]).some((name) => fits(term[0], name)) && fits(term[1], wordsOf(text)[0]);
  return texts.some((text, column) => isIn(wordsOf(text)) || isUnderHeading(text, column));
}

for (const box of document.querySelectorAll(".table")) {
  const table = box.querySelector("table");
  const headings = [...table.tHead.rows[0].cells];
  const [model, batch] = [table.tBodies[0], table.tBodies.length];
  const names = model ? entries(model).map((entry) => entry.dataset.name) : [];
  // The rows after the first batch come as texts, and get their elements when they are first shown.
  const later = JSON.parse(box.querySelector(".later-rows")?.textContent ?? "[]");
  const rows = [
    ...[...table.tBodies].map((element) => ({ element, texts: entries(element).map((entry) => entry.textContent) })),
    ...later.map((texts) => ({ texts })),
  ];
  const elementOf = (row) => {
    if (!row.element) {
      row.element = model.cloneNode(true);
      entries(row.element).forEach((entry, column) => {
        entry.textContent = row.texts[column];
        if ("verdict" in entry.dataset) entry.dataset.verdict = row.texts[column];
      });
    }
    return row.element;
  };

  const [above, below] = [make("div", { className: "tools" }), make("div", { className: "tools" })];
  const filter = make("input", { type: "search", placeholder: "Filter", ariaLabel: "Filter the rows" });
  const more = make("button", { type: "button" });
  const count = make("span", { className: "aside", role: "status" });
  const firstRows = Number(box.dataset.firstRows);
  let [sorted, shown] = [rows, rows.length <= firstRows + 3 ? rows.length : firstRows];

  const refresh = () => {
    const terms = searchTerms(filter.value);
    const searched = box.classList.contains("brief") ? headings.length : names.length;
    const matches = sorted.filter((row) => terms.every((term) => isInRow(term, names, row.texts.slice(0, searched))));
    // A whole batch is there for print, even while the screen shows only the first rows.
    const present = matches.slice(0, Math.max(shown, batch)).map(elementOf);
    present.forEach((element, at) => element.classList.toggle("unasked", at >= shown));
    table.replaceChildren(table.tHead, ...present);
    more.hidden = shown >= matches.length;
    more.textContent =
      matches.length <= shown + batch
        ? `Show all ${grouped(matches.length)} rows`
        : `Show ${batch} more of the ${grouped(matches.length)} rows`;
    count.textContent =
      matches.length < rows.length ? `${grouped(matches.length)} of ${grouped(rows.length)} rows match.` : "";
    box.querySelector(".partial")?.remove();
    if (present.length < matches.length) {
      const text = `These are the first ${grouped(present.length)} of ${grouped(matches.length)} rows.`;
      box.append(make("p", { className: "aside partial in-print" }, text));
    }
  };

  const choice = make("select", { ariaLabel: "Sort by" }, new Option("Sort by", ""));
  const sort = (column, sign) => {
    const keyed = rows.map((row) => ({ row, text: row.texts[column], number: leadingNumber(row.texts[column]) }));
    sorted = keyed.sort((a, b) => compare(a, b, sign)).map((each) => each.row);
    headings.forEach((each, at) => (each.ariaSort = at !== column ? null : sign > 0 ? "ascending" : "descending"));
    choice.value = `${column} ${sign}`;
    refresh();
  };

  if (rows.length > 10) {
    entries(model).forEach((entry, column) => {
      choice.add(new Option(`${entry.dataset.name}, rising`, `${column} 1`));
      choice.add(new Option(`${entry.dataset.name}, falling`, `${column} -1`));
    });
    choice.onchange = () => choice.value && sort(...choice.value.split(" ").map(Number));
    filter.oninput = refresh;
    above.append(filter, choice);
  }
  if (rows.length > 1) {
    headings.forEach((heading, column) => {
      const onclick = () => sort(column, heading.ariaSort === "ascending" ? -1 : 1);
      heading.replaceChildren(make("button", { type: "button", onclick }, heading.textContent));
    });
  }
  if (table.querySelector(".rest")) {
    const others = entries(model).length - headings.length;
    const tick = make("input", { type: "checkbox" });
    tick.onchange = () => {
      box.classList.toggle("brief", !tick.checked);
      refresh();
    };
    above.append(make("label", {}, tick, `${others} more column${others > 1 ? "s" : ""}`));
    box.classList.add("brief");
  }
  more.onclick = () => {
    shown += batch;
    refresh();
  };
  below.append(more, count);
  box.prepend(above);
  box.append(below);
  refresh();
}

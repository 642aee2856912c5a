// Sorting, filtering and folding. Without this, every row and column is simply shown.
for (const box of document.querySelectorAll(".table")) {
  const table = box.querySelector("table");
  const rows = [...table.tBodies];
  const entries = (row) => [...row.querySelectorAll("[data-name]")];
  const headings = [...table.tHead.rows[0].cells];
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const [above, below] = [make("div", { className: "tools" }), make("div", { className: "tools" })];
  const filter = make("input", { type: "search", placeholder: "Filter", ariaLabel: "Filter the rows" });
  const all = make("button", { type: "button" });
  const count = make("span", { className: "aside", role: "status" });
  const firstRows = Number(box.dataset.firstRows);
  let showsAll = rows.length <= firstRows + 3;

  const refresh = () => {
    const words = filter.value.toLowerCase().split(" ");
    let matches = 0;
    for (const row of table.tBodies) {
      const text = entries(row).map((entry) => entry.textContent.toLowerCase()).join(" ");
      const isMatch = words.every((word) => text.includes(word));
      matches += isMatch;
      row.classList.toggle("filtered", !isMatch);
      row.classList.toggle("unasked", !showsAll && matches > firstRows);
    }
    all.hidden = showsAll || matches <= firstRows;
    all.textContent = `Show all ${matches} rows`;
    count.textContent = matches < rows.length ? `${matches} of ${rows.length} rows match.` : "";
  };

  const choice = make("select", { ariaLabel: "Sort by" }, new Option("Sort by", ""));
  const sort = (column, sign) => {
    const keyed = rows.map((row) => [entries(row)[column], row]);
    const order = (entry) => entry.dataset.order;
    keyed.sort(([a], [b]) => {
      if (!a.textContent || !b.textContent) return !a.textContent - !b.textContent;
      if (order(a) && order(b)) return sign * (order(a) - order(b));
      return sign * a.textContent.localeCompare(b.textContent, "en", { numeric: true });
    });
    table.append(...keyed.map(([, row]) => row));
    headings.forEach((each, at) => (each.ariaSort = at !== column ? null : sign > 0 ? "ascending" : "descending"));
    choice.value = `${column} ${sign}`;
    refresh();
  };

  if (rows.length > 5) {
    entries(rows[0]).forEach((entry, column) => {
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
    const others = entries(rows[0]).length - headings.length;
    const tick = make("input", { type: "checkbox", onchange: () => box.classList.toggle("brief", !tick.checked) });
    above.append(make("label", {}, tick, `${others} more column${others > 1 ? "s" : ""}`));
    box.classList.add("brief");
  }
  all.onclick = () => {
    showsAll = true;
    refresh();
  };
  below.append(all, count);
  box.prepend(above);
  box.append(below);
  refresh();
}
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((each) => (each.open = true)));

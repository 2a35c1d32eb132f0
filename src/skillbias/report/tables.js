// Each heading sorts its table, and a long table gets a search box.
const number = (cell) => parseFloat(cell.textContent.replace(/,/g, ""));

for (const table of document.querySelectorAll("table")) {
  const body = table.tBodies[0];
  const rows = [...body.rows];
  const heads = [...table.tHead.rows[0].cells];

  heads.forEach((head, column) => {
    const cells = rows.map((row) => row.cells[column]);
    const numeric = head.classList.contains("number");
    // A real <button> would be left out of the headers that repeat in print.
    const button = Object.assign(document.createElement("span"), { role: "button", tabIndex: 0 });
    button.onkeydown = (event) => event.key === "Enter" && head.click();
    button.textContent = head.textContent;
    head.replaceChildren(button);
    head.onclick = () => {
      const down = head.ariaSort ? head.ariaSort === "ascending" : numeric;
      for (const other of heads) other.ariaSort = null;
      head.ariaSort = down ? "descending" : "ascending";
      const compare = (a, b) => numeric ? number(a) - number(b) : a.textContent.localeCompare(b.textContent);
      const filled = cells.filter((cell) => cell.textContent).sort((a, b) => (down ? -1 : 1) * compare(a, b));
      const blank = cells.filter((cell) => !cell.textContent);
      body.replaceChildren(...[...filled, ...blank].map((cell) => cell.parentNode));
    };
  });

  if (rows.length > 20) {
    const search = Object.assign(document.createElement("input"), { type: "search" });
    search.placeholder = search.ariaLabel = `Search ${rows.length.toLocaleString("en")} rows`;
    search.oninput = () => {
      for (const row of rows) row.hidden = !row.textContent.toLowerCase().includes(search.value.toLowerCase());
    };
    table.parentNode.before(search);
  }
}

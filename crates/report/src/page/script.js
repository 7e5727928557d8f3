"use strict";
(() => {
  const words = new Intl.Collator("en", { numeric: true });

  // BigInt keeps integers of any length exact, and compares exactly with floats.
  function sortKey(cell) {
    const text = cell.dataset.value ?? cell.textContent;
    if (/^-?\d+$/.test(text)) return BigInt(text);
    return /^-?\d+(\.\d+)?(e[-+]?\d+)?$/i.test(text) ? Number(text) : text;
  }

  function compare(a, b) {
    const [aIsText, bIsText] = [typeof a === "string", typeof b === "string"];
    if (aIsText && bIsText) return words.compare(a, b);
    return aIsText - bIsText || (a > b) - (a < b);
  }

  function sort(table, heading) {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const body = table.tBodies[0];
    const rows = Array.from(body.rows, (row) => ({
      row,
      key: sortKey(row.cells[heading.cellIndex]),
    }));
    const visible = rows.filter(({ row }) => !row.hidden).length;
    // Empty cells go last in both directions.
    rows.sort((a, b) => (a.key === "") - (b.key === "") || sign * compare(a.key, b.key));
    body.replaceChildren();
    rows.forEach(({ row }, index) => {
      row.hidden = index >= visible;
      body.append(row);
    });
  }

  function explain(button) {
    const dialog = document.querySelector("dialog");
    const setup = document.querySelector(`#setup-${button.dataset.setup} dl`);
    dialog.querySelector("pre").textContent = button.title;
    dialog.querySelector("div").replaceChildren(setup?.cloneNode(true) ?? "This job has no record.");
    dialog.showModal();
  }

  for (const table of document.querySelectorAll("table")) {
    table.addEventListener("click", ({ target }) => {
      if (target.closest("th")) sort(table, target.closest("th"));
      else if (target.matches("button")) explain(target);
    });
  }

  for (const more of document.querySelectorAll(".more")) {
    more.addEventListener("click", () => {
      for (const row of more.parentNode.querySelectorAll("tr[hidden]")) row.hidden = false;
      more.remove();
    });
  }

  for (const controls of document.querySelectorAll(".controls")) {
    const [back, slider, next] = controls.children;
    const frames = controls.parentNode.querySelectorAll(".frame");
    const step = (change) => {
      slider.valueAsNumber += change;
      const current = slider.valueAsNumber;
      frames.forEach((frame, index) => (frame.hidden = index !== current));
      back.disabled = current === 0;
      next.disabled = current === frames.length - 1;
    };
    back.addEventListener("click", () => step(-1));
    next.addEventListener("click", () => step(1));
    slider.addEventListener("input", () => step(0));
  }
})();

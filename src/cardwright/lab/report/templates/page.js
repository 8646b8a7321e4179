"use strict";

/** Unknown figures go last, whichever way the column is sorted. */
function sortBy(heading) {
  const table = heading.closest("table");
  const isNumber = heading.classList.contains("n");
  const was = heading.getAttribute("aria-sort");
  const descending = was ? was === "ascending" : isNumber;
  for (const other of table.tHead.rows[0].cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  const sign = descending ? -1 : 1;
  const rows = [...table.tBodies[0].rows].sort((first, second) => {
    const [a, b] = [first, second].map((row) => row.cells[heading.cellIndex]);
    if (!isNumber) return sign * a.textContent.localeCompare(b.textContent);
    return !a.dataset.v - !b.dataset.v || sign * (a.dataset.v - b.dataset.v);
  });
  table.tBodies[0].append(...rows);
}

for (const heading of document.querySelectorAll(".sortable thead th")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  button.addEventListener("click", () => sortBy(heading));
  heading.append(button);
}

for (const form of document.querySelectorAll(".filters")) {
  const filter = () => {
    const { text, verb, of } = form.elements;
    const wanted = text.value.trim().toLowerCase();
    let shown = 0;
    for (const row of form.parentElement.querySelectorAll("tr[data-verb]")) {
      row.hidden =
        row.dataset.of !== of.value ||
        (verb.value !== "" && row.dataset.verb !== verb.value) ||
        !row.cells[0].textContent.toLowerCase().includes(wanted);
      shown += !row.hidden;
    }
    form.querySelector("output").value = shown === 1 ? "1 move" : shown + " moves";
  };
  form.hidden = false;
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  filter();
}

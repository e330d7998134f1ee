// Selecting sentences and sorting the index, on the page and in a saved report.
"use strict";

const sentenceTerms = new WeakMap();

// The text is one stop for the Tab key; the arrow keys move within it.
function enableSentences(root) {
  for (const text of root.querySelectorAll(".judged .text")) {
    const first = text.querySelector("mark") ?? text.querySelector("[data-sentence]");
    if (first) first.tabIndex = 0;
  }
}

function showEvidence(sentence) {
  const article = sentence.closest(".document");
  if (!sentenceTerms.has(article)) {
    sentenceTerms.set(article, JSON.parse(article.querySelector("aside script").textContent));
  }
  for (const other of article.querySelectorAll(".text [tabindex]")) {
    if (other !== sentence) other.removeAttribute("tabindex");
    other.classList.remove("selected");
  }
  sentence.classList.add("selected");
  const panel = article.querySelector(".sentence-evidence");
  for (const line of panel.querySelectorAll("[data-for]")) {
    line.hidden = !sentence.classList.contains(line.dataset.for);
  }
  const body = panel.querySelector("tbody");
  body.replaceChildren();
  for (const [name, value] of sentenceTerms.get(article)[sentence.dataset.sentence] ?? []) {
    const row = body.insertRow();
    row.append(Object.assign(document.createElement("th"), { scope: "row", textContent: name }));
    row.insertCell().textContent = (value < 0 ? "" : "+") + value.toFixed(2);
  }
  panel.hidden = false;
}

function select(sentence) {
  if (!sentence) return;
  sentence.tabIndex = 0;
  sentence.focus();
  showEvidence(sentence);
}

function closeEvidence(article) {
  const sentence = article.querySelector(".text .selected");
  sentence?.focus();
  sentence?.classList.remove("selected");
  article.querySelector(".sentence-evidence").hidden = true;
}

function selectOnMap(map, x) {
  const bars = [...map.querySelectorAll("rect")];
  const bar = bars.findLast((each) => each.getBoundingClientRect().left <= x) ?? bars[0];
  select(map.closest(".document").querySelector(`.text [data-sentence="${bar.dataset.sentence}"]`));
}

function sortBy(heading) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const names = new Intl.Collator("en", { numeric: true });
  const compare = heading.cellIndex === 0 ? names.compare : (a, b) => a - b;
  const body = heading.closest("table").tBodies[0];
  const rows = [...body.rows].map((row) => [row.cells[heading.cellIndex].dataset.key, row]);
  // Rows without a figure stay last in both directions.
  rows.sort(([a], [b]) => (a === "") - (b === "") || sign * compare(a, b));
  body.append(...rows.map(([, row]) => row));
}

document.addEventListener("click", ({ target, clientX }) => {
  if (target.closest(".map svg")) selectOnMap(target.closest("svg"), clientX);
  else if (target.closest(".close")) closeEvidence(target.closest(".document"));
  else if (target.closest(".index thead button")) sortBy(target.closest("th"));
  else select(target.closest(".judged .text [data-sentence]"));
});

document.addEventListener("keydown", (event) => {
  const sentence = event.target.closest(".judged .text [data-sentence]");
  if (!sentence || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape") return closeEvidence(sentence.closest(".document"));
  const { nextElementSibling: next, previousElementSibling: previous } = sentence;
  const moves = {
    ArrowRight: next, ArrowDown: next, ArrowLeft: previous, ArrowUp: previous,
    Enter: sentence, " ": sentence,
  };
  if (moves[event.key]) {
    event.preventDefault();
    select(moves[event.key]);
  }
});

enableSentences(document);

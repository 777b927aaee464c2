// Filters the findings. The address holds the filters in its query, and leaves its fragment to links.

// Not the commands, the script or the case file, whose words would match nearly every finding.
const SEARCHED = ".tags, .title, .glance :is(pre, td, p), .message pre, dd";

const form = document.getElementById("filters");
const noMatch = document.getElementById("no-match");
const fields = [...document.querySelectorAll("#filters [name]")];
const findings = [...document.querySelectorAll(".finding")].map((element) => ({
  element,
  text: [...element.querySelectorAll(SEARCHED)].map((part) => part.textContent).join("\n").toLowerCase(),
}));

function matches(finding) {
  const { text, state, symptom, backend } = form.elements;
  const has = finding.element.dataset;
  return (
    ["", has.state].includes(state.value) &&
    ["", has.loudness, has.verdict].includes(symptom.value) &&
    ["", has.backend].includes(backend.value) &&
    text.value.toLowerCase().split(/\s+/).every((word) => finding.text.includes(word))
  );
}

// `linked` is the finding that the address leads to, if any. It shows whatever the filters say.
function applyFilters(linked) {
  const matching = new Set(findings.filter(matches).map(({ element }) => element));
  for (const { element } of findings) element.hidden = !matching.has(element) && element !== linked;
  const total = `${findings.length} finding${findings.length === 1 ? "" : "s"}`;
  const count = fields.some((field) => field.value) ? `${matching.size} of ${total}` : total;
  const isExtra = linked && !matching.has(linked);
  form.querySelector("[role=status]").textContent = isExtra ? `${count}, and 1 linked` : count;
  noMatch.hidden = matching.size > 0;
}

function filtersChanged() {
  applyFilters();
  if (form.parentElement.getBoundingClientRect().top < 0) form.parentElement.scrollIntoView();
  const address = new URL(location);
  address.hash = "";
  for (const { name, value } of fields) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  history.replaceState(null, "", address);
}

function clearFilters() {
  for (const field of fields) field.value = "";
  filtersChanged();
}

// A link may be from another night. What it asks for then matches nothing, rather than everything.
function setField(field, value) {
  if (field.options && ![...field.options].some((option) => option.value === value))
    field.add(new Option(`${value} (0)`, value));
  field.value = value;
}

function followAddress() {
  const query = new URLSearchParams(location.search);
  for (const field of fields) setField(field, query.get(field.name) ?? "");
  const linked = document.getElementById(location.hash.slice(1))?.closest(".finding");
  applyFilters(linked);
  linked?.scrollIntoView();
  linked?.focus({ preventScroll: true });
}

function focusOnSlash(event) {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target === form.elements.text) return;
  event.preventDefault();
  form.elements.text.focus();
}

if (form) {
  form.hidden = false;
  form.addEventListener("input", filtersChanged);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.querySelector("button").addEventListener("click", clearFilters);
  noMatch.querySelector("button").addEventListener("click", () => {
    clearFilters();
    form.elements.text.focus(); // the button has just gone
  });
  addEventListener("keydown", focusOnSlash);
  addEventListener("popstate", followAddress);
  followAddress();
}

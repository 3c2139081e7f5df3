"use strict";
const one = (selector) => document.querySelector(selector);
const questions = [...document.querySelectorAll("#questions .question")];
let payloads;

function applyFilters() {
  const show = one("[name=show]:checked").value;
  const kind = one("#kind").value;
  const wanted = one("#search").value.trim().toLowerCase();
  for (const question of questions) {
    question.hidden = !(
      (!show || question.classList.contains(show)) &&
      (!kind || question.dataset.kind === kind) &&
      (!wanted || question.textContent.toLowerCase().includes(wanted))
    );
  }
  const shown = questions.filter((question) => !question.hidden).length;
  one("#shown").textContent = shown === questions.length ? "" : `Showing ${shown} of ${questions.length} questions.`;
}

function add(parent, tag, text) {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

function describe(text) {
  const payload = JSON.parse(text);
  const groups = Object.entries(payload.where ?? {}).map(([name, values]) => `${name}: ${values}`);
  const facts = {
    Source: payload.data_source,
    "Data as of": payload.as_of,
    Metric: payload.label ?? payload.metric,
    Period: payload.period?.start && `${payload.period.start} to ${payload.period.end}`,
    Filter: groups.join("; "),
    Result: payload.error,
  };
  const section = document.createElement("section");
  const list = add(section, "dl", "");
  for (const [name, value] of Object.entries(facts).filter(([, value]) => value)) {
    add(list, "dt", name);
    add(list, "dd", value);
  }
  add(section, "pre", text);
  return section;
}

function openEvidence(button) {
  payloads ??= JSON.parse(one("#payloads").textContent);
  const places = button.dataset.evidence.split(" ").filter(Boolean);
  one("#evidence h2").textContent = button.dataset.heading;
  one("#evidence .why").textContent = button.title;
  one("#evidence .payloads").replaceChildren(...places.map((place) => describe(payloads[place])));
  one("#evidence").showModal();
}

one("#filters").addEventListener("input", applyFilters);
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-evidence]");
  if (button) openEvidence(button);
  else if (target.matches("#evidence, #evidence .close")) one("#evidence").close();
});
applyFilters();

import { post } from "../api.js";
import { barChart } from "../charts.js";
import { card, form, go, h, heading, link, list, quiet, row, table } from "../dom.js";

const DECLINED = { no_matching_model: "No matching data model", ambiguous: "This can be read in more than one way", refused: "Refused" };
const MOST_BARS = 40;
const MOST_CHIPS = 60;

function chart({ columns, rows }) {
  const measure = columns.findLastIndex((name, n) => !/(^|_)year$/.test(name) && rows.every((cells) => typeof cells[n] === "number"));
  if (measure < 1 || rows.length < 2 || rows.length > MOST_BARS) return null;
  return barChart(rows.map((cells) => ({ label: cells.slice(0, measure).filter((cell) => cell != null).join(" · "), value: cells[measure] })));
}

function answered(answer) {
  const { sql, sources } = answer;
  const wrap = (text, at, n) => (typeof answer.rows[at][n] === "number" ? link(text, "source", { sql, row: at }) : text);
  const chips = sources.slice(0, MOST_CHIPS).map(({ document, page }) => link(`${document}, p. ${page}`, "source", { document, page, sql }, "chip"));
  return card(
    answer.reading ?? "Answer",
    answer.notes.map((note) => h("p", { class: "note" }, note)),
    table(answer.columns, answer.rows, { wrap }),
    answer.truncated && h("p", { class: "note" }, "The result was cut off here."),
    row(chart(answer)),
    row(chips, sources.length > MOST_CHIPS && link(`all ${sources.length} sources`, "source", { sql }, "chip")),
    h("details", { open: true }, h("summary", {}, "SQL"), h("pre", {}, sql)),
  );
}

function declined({ status, reason, nearest, alternatives }) {
  const why = h("section", { class: "card warn" }, h("h2", {}, DECLINED[status]), h("p", {}, reason), nearest.length > 0 && [quiet("The model has:"), list(nearest)]);
  return [why, alternatives.filter((one) => one.sql).map(answered)];
}

export default async function ask({ q }) {
  const isSql = /^\s*(select|with)\s[^]*\sfrom\s/i.test(q ?? "");
  const answer = q && (await post("ask", isSql ? { sql: q } : { question: q }));
  const field = h("input", { name: "q", class: "question grow", value: q, autofocus: true, "aria-label": "Question", placeholder: "A question in plain English, or a SELECT" });
  return [
    heading("Ask", "Strata answers only when it can place every part of the question. Click a number for the printed values behind it."),
    form((values) => go("ask", values), field, h("button", { class: "primary" }, "Ask")),
    answer && (answer.status === "answered" ? answered(answer) : declined(answer)),
  ];
}

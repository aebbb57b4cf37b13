import { change, get } from "../api.js";
import { action, card, chip, counted, facts, form, go, h, heading, link, pager, quiet, row, select, table } from "../dom.js";
import { sheet } from "../sheet.js";

const PAGE = 50;

function totals({ reason, totals_checked: checked, mismatches }) {
  if (reason) return chip("no facts", "warn");
  if (mismatches) return chip(`${mismatches} of ${checked} totals differ`, "warn");
  return checked ? chip(`${counted(checked, "total")} reconciled`, "good") : chip("no totals");
}

async function index({ search = "", offset = 0 }) {
  const found = await get("tables", { search, offset });
  const rows = found.tables.map((one) => [
    link(one.table_id, "tables", { id: one.table_id }),
    one.title,
    one.row_count,
    one.object_type && link(one.object_type, "data", { type: one.object_type }, "name"),
    totals(one),
  ]);
  const field = h("input", { name: "search", class: "grow", value: search, placeholder: "Document, caption or type", "aria-label": "Search" });
  return [
    heading("Tables", "Every table as it was printed."),
    form((values) => go("tables", values), field, h("button", {}, "Search")),
    card(null, table(["Table", "Title", "Rows", "Feeds", "Totals"], rows), pager(Number(offset), PAGE, found.total, (to) => go("tables", { search, offset: to }))),
  ];
}

function profile(one) {
  const { published, totals: inTotals, history, overflow, object_type: type } = one.account ?? {};
  const concept = ({ column_name, name, match_id }) => [column_name, link(name, "lineage", { match_id }, "name")];
  return card(
    "Profile",
    facts({
      Shape: one.shape,
      Grain: one.grain,
      Family: h("code", {}, one.family),
      Feeds: type && link(type, "data", { type }, "name"),
      Values: one.account && `${published} published, ${inTotals} totals, ${history} in history, ${overflow} in overflow`,
      "Set aside": one.reason,
    }),
    one.columns.length > 0 && table(["Printed as", "Concept"], one.columns.map(concept)),
  );
}

async function detail({ id, page }) {
  const one = await get("table", { id });
  const shownPage = Number(page ?? one.page);
  const marks = [...one.mismatched, ...one.withheld].filter((cell) => cell.page === shownPage).map((cell) => ({ ...cell, role: "value" }));
  let parser = "geometric";
  const cells = (rows, ...names) => rows.map((cell) => names.map((name) => cell[name]));
  return [
    heading(one.title || id, id),
    row(
      totals(one),
      chip(`read by ${one.parser}, quality ${one.quality.toFixed(2)}`),
      link("Lineage", "lineage", { table_id: id }, "chip"),
      h("span", { class: "grow" }),
      select("Parser", ["geometric", "mineru"], parser, (chosen) => (parser = chosen)),
      action("Re-run extraction", () => change("rerun", { document: one.document, parser })),
    ),
    h(
      "div",
      { class: "split even" },
      h(
        "div",
        { class: "stack" },
        card("As printed", one.html ? h("pre", {}, one.html) : table(one.printed.columns, one.printed.rows, { tight: true })),
        one.mismatched.length > 0 && card("Totals that differ", table(["Page", "Total", "Printed", "Sum"], cells(one.mismatched, "page", "label", "printed", "computed"))),
        one.withheld.length > 0 && card("Set aside", table(["Page", "Text", "Why"], cells(one.withheld, "page", "text", "reason"))),
        card("Context", facts({ Section: one.section, Caption: one.caption, Units: one.unit_line, Footnotes: one.footnotes, Before: one.preceding, Doubts: one.doubts.join("; ") })),
        profile(one),
      ),
      card(
        null,
        one.pages.length > 1 ? row("Page", select("Page", one.pages.map(String), String(shownPage), (to) => go("tables", { id, page: to }))) : quiet(`Page ${shownPage}`),
        await sheet(one.document, shownPage, marks),
      ),
    ),
  ];
}

export default (state) => (state.id ? detail(state) : index(state));

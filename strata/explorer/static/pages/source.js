import { get, post } from "../api.js";
import { action, card, chip, counted, facts, h, heading, link, list, quiet, row, shown, table } from "../dom.js";
import { sheet } from "../sheet.js";

const ROLES = ["value", "header", "label", "caption"];
const PAGE = 500;

async function ofValue(state) {
  const { type, column } = state;
  const value = await get("source", { type, row: state.row, column });
  const places = [...Map.groupBy(value.cells, (cell) => `${cell.page} ${cell.document}`).values()];
  const here = places.find(([cell]) => cell.document === state.document && String(cell.page) === state.page) ?? places[0];
  const place = (cells) => {
    const [{ document, page, status }] = cells;
    const name = `${document}, page ${page}`;
    return [cells === here ? h("b", {}, name) : link(name, "source", { ...state, document, page }), " ", chip(status ?? "context")];
  };
  // A row's labels are values of their own columns, but here they only give meaning to the one asked about.
  const role = (cell) => (cell.role === "value" && cell.property !== value.cells[0].property ? "label" : cell.role);
  const marks = (here ?? []).map((cell) => ({ ...cell, role: role(cell) }));
  return [
    heading("Source", [link(type, "data", { type }, "name"), " · ", h("code", {}, column)]),
    h(
      "div",
      { class: "split" },
      h(
        "div",
        { class: "stack" },
        card(
          null,
          h("p", { class: "figure" }, value.value == null ? "No value" : shown(value.value, column), " ", value.unit && h("small", { class: "quiet" }, value.unit)),
          facts(value.key),
          row(action("Copy link", () => navigator.clipboard.writeText(location.href))),
        ),
        card("How it was read", list(value.steps, "ol")),
        here &&
          card(
            "Where it is printed",
            list(places.map(place)),
            row(link("Its table", "tables", { id: here[0].table_id }, "chip"), link("Its lineage", "lineage", { object_type: type, property: column }, "chip")),
          ),
      ),
      here &&
        card(
          null,
          row(ROLES.map((name) => h("span", {}, h("i", { class: `swatch ${name}` }), name))),
          await sheet(here[0].document, here[0].page, marks),
        ),
    ),
  ];
}

async function ofAggregate(state) {
  const offset = Number(state.offset ?? 0);
  const cells = await post("values", { sql: state.sql, row: state.row, offset });
  const rows = cells.map(({ text, object_type, row_id, property, document, page }) => [
    link(text, "source", { type: object_type, row: row_id, column: property, document, page }),
    h("code", {}, property),
    document,
    page,
  ]);
  const isCut = cells.length === PAGE;
  return [
    heading("Source", `${isCut || offset ? "Some of the printed values" : counted(cells.length, "printed value")} behind this answer. Click one to see it on its page.`),
    card(null, rows.length ? table(["As printed", "Column", "Document", "Page"], rows) : quiet("None."), isCut && row(link("More", "source", { ...state, offset: offset + PAGE }, "chip"))),
    card("Query", h("pre", {}, state.sql)),
  ];
}

async function ofPage({ document, page, sql }) {
  const cells = sql ? await post("values", { sql }) : [];
  const marks = cells.filter((cell) => cell.document === document && String(cell.page) === page).map((cell) => ({ ...cell, role: "value" }));
  return [heading("Source", `${document}, page ${page}`), card(null, await sheet(document, page, marks))];
}

export default (state) => (state.type ? ofValue(state) : state.document ? ofPage(state) : ofAggregate(state));

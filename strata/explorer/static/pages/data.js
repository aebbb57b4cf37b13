import { get, post, send } from "../api.js";
import { lineChart } from "../charts.js";
import { action, card, chip, go, h, heading, href, link, pager, quiet, row, select, table } from "../dom.js";

const PAGE = 50;
const FILTER = "where.";

async function download(selection) {
  const url = URL.createObjectURL(await (await send("download", { selection })).blob());
  h("a", { href: url, download: `${selection.type}.csv` }).click();
  URL.revokeObjectURL(url);
}

async function chart(selection, measures, update) {
  const { type, measure } = selection;
  const { lines, total } = await post("lines", { selection });
  const point = ([date, label, value, id]) => ({ time: Date.parse(date), label, value, href: href("source", { type, row: id, column: measure }) });
  const parts = lines.map((line) => line.name.split(" · "));
  const own = (n) => parts[n].filter((part) => !parts.every((other) => other.includes(part))).join(" · ") || lines[n].name;
  const drawn = lines.map((line, n) => ({ name: own(n), points: line.points.map(point) }));
  return card(
    null,
    row(
      select("Measure", measures, measure, (chosen) => update({ measure: chosen })),
      total > lines.length && h("span", { class: "quiet" }, `${lines.length} of ${total} lines. Filter the rows to see others.`),
    ),
    drawn.length ? lineChart(drawn) : quiet("These rows have no dated values of this measure."),
  );
}

export default async function data(state) {
  const types = (await get("model")).types.toSorted((a, b) => b.row_count - a.row_count);
  const type = types.find((one) => one.name === state.type) ?? (!state.type && types.find((one) => !one.of && one.kind !== "dimension"));
  if (!type) return heading("Data", state.type ? `There is no type ${state.type}.` : "There are no object types yet.");
  const update = (changes) => go("data", { ...state, type: type.name, offset: null, ...changes });
  const measures = type.properties.filter((one) => one.role === "measure").map((one) => one.name);
  const filters = Object.entries(state).filter(([name]) => name.startsWith(FILTER));
  const selection = {
    type: type.name,
    filters: Object.fromEntries(filters.map(([name, text]) => [name.slice(FILTER.length), text])),
    sort: state.sort,
    descending: Boolean(state.descending),
    offset: Number(state.offset ?? 0),
    measure: state.measure ?? measures[0],
  };
  const isDated = measures.length > 0 && type.key.includes("period");
  const [found, overTime] = await Promise.all([
    post("rows", { selection }).catch((error) => ({ error, rows: [], total: 0 })),
    isDated && chart(selection, measures, update).catch(() => null),
  ]);
  const records = found.rows.map((cells) => Object.fromEntries(found.columns.map((name, n) => [name, cells[n]])));
  const columns = type.properties.map((one) => one.name).filter((name) => !name.startsWith("_") && !/^period_(year|start|end)$/.test(name));
  const head = (name) => {
    if (!name) return "";
    const isSorted = name === state.sort;
    const sort = () => update({ sort: name, descending: isSorted && !state.descending ? 1 : null });
    const filter = ({ target }) => update({ [FILTER + name]: target.value });
    return [
      h("button", { class: "name", onclick: sort }, name, isSorted && (state.descending ? " ↓" : " ↑")),
      h("input", { "aria-label": `Filter ${name}`, placeholder: measures.includes(name) ? "> 0" : "filter", value: state[FILTER + name], onchange: filter }),
    ];
  };
  const wrap = (text, at, n) => text && link(text, "source", { type: type.name, row: records[at]._row_id, column: columns[n] });
  const rows = records.map((record) => [...columns.map((name) => record[name]), record._conflict ? chip("conflict", "warn") : null]);
  return [
    heading("Data", `${type.grain} Click any value to see it on its page.`),
    row(
      select("Type", types.map((one) => one.name), type.name, (chosen) => go("data", { type: chosen })),
      action("Download CSV", () => download(selection)),
    ),
    overTime,
    card(
      null,
      found.error && h("p", { class: "error" }, found.error.message),
      table([...columns, ""], rows, { head, wrap, tight: true }),
      pager(selection.offset, PAGE, found.total, (offset) => update({ offset })),
    ),
  ];
}

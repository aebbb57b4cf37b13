import { get } from "../api.js";
import { graph } from "../charts.js";
import { card, chip, counted, h, heading, href, link, list, quiet, row, table } from "../dom.js";

const ADDS = { additive: "adds up", over_members: "adds within a period" };
const MOST_TABLES = 40;

function typeCard(type, all) {
  const properties = type.properties.filter((one) => one.role !== "system" && !one.of && !one.name.startsWith("period_"));
  const describe = (one) => [
    h("span", { class: "name", title: one.description }, one.match_id ? link(one.name, "lineage", { object_type: type.name, property: one.name }) : one.name),
    one.semantic_type,
    one.unit,
    type.key.includes(one.name) ? chip("key", "good") : ADDS[one.additivity] && chip(ADDS[one.additivity]),
  ];
  const tables = [...new Set(type.backings.flatMap((backing) => backing.tables))];
  const companions = all.filter((other) => other.of === type.name).map((other) => link(other.kind, "data", { type: other.name }, "chip"));
  return card(
    link(type.name, "data", { type: type.name }, "name"),
    row(chip(type.kind), chip(counted(type.row_count ?? 0, "row")), companions),
    quiet(type.grain),
    table(["Property", "Semantic type", "Unit", ""], properties.map(describe)),
    h("details", {}, h("summary", {}, counted(tables.length, "backing table")), list(tables.slice(0, MOST_TABLES).map((id) => link(id, "tables", { id })))),
  );
}

function diagram(types, links) {
  const node = (type) => ({ id: type.name, text: `${type.name} (${type.key.join(", ")})`, href: href("data", { type: type.name }) });
  const among = (end) => types.filter((type) => links.some((one) => one[end] === type.name)).map(node);
  const layers = { "Facts, with their keys": among("from_type"), Dimensions: among("to_type") };
  const edges = links.map((one) => [one.from_type, one.to_type, one.cardinality === "many_to_one" ? "n : 1" : "1 : 1"]);
  return card("Links", links.length ? graph(layers, edges) : quiet("No two types share a dimension."));
}

async function history(chosen) {
  const { versions } = await get("versions");
  const version = chosen ?? versions.find((one) => one.published)?.number;
  const diff = await get("diff", { version }).catch((error) => ({ warnings: [error.message] }));
  const rows = versions.toReversed().map((one) => [
    row(link(`Version ${one.number}`, "model", { tab: "versions", version: one.number }), one.published && chip("published", "good")),
    new Date(one.created).toLocaleString(),
    one.documents,
    one.rows,
  ]);
  const parts = ["documents", "schema", "data", "rows", "causes", "warnings"].filter((part) => diff[part]?.length);
  return h(
    "div",
    { class: "split even" },
    card("Versions", table(["", "Made", "Documents", "Rows"], rows)),
    card(`What version ${version} changed`, parts.map((part) => [quiet(part), list(diff[part])])),
  );
}

export default async function model({ tab, version }) {
  const { types, links } = await get("model");
  const own = types.filter((type) => !type.of);
  const between = links.filter((one) => own.some((type) => type.name === one.from_type));
  return [
    heading("Data model", `${counted(own.length, "object type")} and ${counted(between.length, "link")}, worked out from the tables.`),
    row(link("Types and links", "model", {}, "chip"), link("Versions and their diffs", "model", { tab: "versions" }, "chip")),
    tab === "versions" ? await history(version) : [diagram(own, between), h("div", { class: "cards" }, own.map((type) => typeCard(type, types)))],
  ];
}

import { get, post } from "../api.js";
import { graph } from "../charts.js";
import { card, go, heading, href, link, list, quiet, row, select } from "../dom.js";

// Each layer's text for a path, and what a click on it follows.
const LAYERS = {
  Document: ({ document }) => [document, { document }],
  Table: ({ table_id }) => [table_id, { table_id }],
  "Match group": ({ match_name, match_id }) => [match_name, { match_id }],
  Property: ({ object_type, property }, type) => property && [object_type === type ? property : `${object_type}.${property}`, { object_type, property }],
};

export default async function lineage(state) {
  const types = (await get("model")).types.filter((type) => !type.of && type.kind !== "dimension");
  const through = Object.keys(state).length ? state : { object_type: types[0]?.name ?? "" };
  const { paths, truncated, group } = await post("lineage", { through });
  const layers = Object.fromEntries(Object.keys(LAYERS).map((name) => [name, new Map()]));
  const edges = new Map();
  for (const path of paths) {
    let before;
    for (const [name, describe] of Object.entries(LAYERS)) {
      const [text, target] = describe(path, through.object_type) || [];
      if (!target) break;
      const id = href("lineage", target);
      layers[name].set(id, { id, text, href: id, chosen: id === href("lineage", through) });
      if (before) edges.set(before + id, [before, id]);
      before = id;
    }
  }
  const nodes = Object.fromEntries(Object.entries(layers).map(([name, found]) => [name, [...found.values()]]));
  return [
    heading("Lineage", "From document to table to concept to column. Click any box to follow it both ways."),
    row(
      select("Type", types.map((type) => type.name), through.object_type ?? paths[0]?.object_type, (object_type) => go("lineage", { object_type })),
      through.table_id && link("Open this table", "tables", { id: through.table_id }, "chip"),
    ),
    group?.evidence.length > 0 && card(`Why these are ${group.name} (confidence ${group.confidence.toFixed(2)})`, list(group.evidence.map((one) => one.reason))),
    card(null, truncated && quiet(`The first ${paths.length} paths. Click a box to narrow them.`), paths.length ? graph(nodes, [...edges.values()]) : quiet("No printed column leads here.")),
  ];
}

import { change, get } from "../api.js";
import { action, card, chip, counted, facts, h, heading, link, list, quiet, row, table } from "../dom.js";

const ASKS = {
  columns: "Are these one column?",
  labels: "Are these one member?",
  families: "Do these tables hold one kind of row?",
  subjects: "Are these documents about one subject?",
};
const MOST = 50;

function side({ names, unit, samples, captions, documents }) {
  return card(names.join(" · "), facts({ Unit: unit, Samples: samples.join("; "), Captions: captions.join("; "), Documents: documents.join(", ") }));
}

function question({ key, kind, sides, evidence, confidence, facts: affected }) {
  const name = kind === "columns" && h("input", { placeholder: "name_of_the_column", "aria-label": "Name for the merged column" });
  const decide = (verdict) => () => change("decide", { key, verdict, name: name ? name.value.trim() : "" });
  return card(
    ASKS[kind],
    row(chip(`confidence ${confidence.toFixed(2)}`), chip(counted(affected, "value"))),
    h("div", { class: "split even" }, sides.map(side)),
    row(list(evidence.map((one) => h("span", { class: one.veto && "note" }, one.reason)))),
    row(name, action("Same", decide("accept"), "primary"), action("Different", decide("reject"))),
  );
}

function quarantined({ key, types, reasons }) {
  const rule = (verdict) => () => change("quarantine", { key, verdict });
  return card(`In quarantine: ${types.join(", ")}`, list(reasons), row(action("Accept", rule("accept"), "primary"), action("Drop", rule("drop"))));
}

function conflict({ object_type: type, row_id, property, value, row_path, period, rival_value, rival_table_id }) {
  return [`${type}.${property}`, row_path, period, link(value, "source", { type, row: row_id, column: property }), link(rival_value, "tables", { id: rival_table_id })];
}

export default async function review() {
  const { questions, quarantine, conflicts, pending_schemas: pending } = await get("review");
  const isEmpty = [questions, quarantine, conflicts, pending].every((items) => !items.length);
  return [
    heading("Review", "What Strata will not decide alone. The two sides of a doubt stay apart until you do, and your decision lasts."),
    isEmpty && card(null, quiet("Nothing is waiting.")),
    quarantine.map(quarantined),
    questions.slice(0, MOST).map(question),
    questions.length > MOST && quiet(`${questions.length - MOST} more wait behind these.`),
    conflicts.length > 0 && card("Printed with two values", quiet("The first stands. A correction settles it."), table(["Column", "Row", "Period", "Stands", "Rival"], conflicts.map(conflict))),
    pending.length > 0 &&
      card(
        "Pending schema definition",
        quiet("These fit no declared schema, and are induced as usual. `strata schema suggest` prints a model for each."),
        table(["Family", "Title", "Table"], pending.map(({ family, title, table_id: id }) => [family, title, link(id, "tables", { id })])),
      ),
  ];
}

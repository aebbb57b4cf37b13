import { call, change, get } from "../api.js";
import { COLOURS, legend } from "../charts.js";
import { card, counted, h, heading, link, list, quiet, shown, table } from "../dom.js";

const TABLE_PROBLEMS = { failed_tables: "Tables that gave no facts", withheld: "Withheld numbers", invalid_rows: "Rows that failed their schema", unreconciled: "Tables that do not reconcile" };
const OTHER_PROBLEMS = { failed_documents: "Documents that were not read", unread_pages: "Unread pages", quarantined: "In quarantine" };
const MOST = 200;

function ledger(shares) {
  const entries = Object.entries(shares);
  const total = entries.reduce((sum, [, count]) => sum + count, 0);
  const part = ([, count], n) => count > 0 && h("i", { style: { flex: count, background: COLOURS[n] } });
  return (
    total > 0 &&
    card(
      `Where the ${counted(total, "printed value")} went`,
      h("div", { class: "ledger" }, entries.map(part)),
      legend(entries.map(([kind, count]) => `${kind}: ${shown(count)} (${((100 * count) / total).toFixed(1)}%)`)),
    )
  );
}

function uploader() {
  const note = h("p", { class: "quiet" }, "Drop PDFs here, or choose them. They are kept in the KB's uploads folder.");
  const add = async (files) => {
    try {
      for (const file of files) await call("upload", { name: file.name }, { method: "PUT", body: file });
      await change("run", { uploads: files.map((file) => file.name) });
    } catch (error) {
      note.replaceChildren(h("span", { class: "error" }, error.message));
    }
  };
  const ondrop = (event) => {
    event.preventDefault();
    add([...event.dataTransfer.files]);
  };
  const input = h("input", { type: "file", multiple: true, accept: ".pdf,.json", onchange: ({ target }) => add([...target.files]) });
  return card("Add documents", h("label", { class: "drop", ondrop, ondragover: (event) => event.preventDefault() }, note, input));
}

function problems(status, kinds, place) {
  return Object.entries(kinds).map(([kind, title]) => {
    const rows = status[kind].slice(0, MOST).map(({ where, reason }) => [place(where), reason]);
    return rows.length > 0 && card(`${title} (${status[kind].length})`, table(["Where", "Why"], rows));
  });
}

export default async function overview() {
  const status = await get("status");
  const types = Object.entries(status.types).map(([type, rows]) => [link(type, "data", { type }, "name"), rows]);
  const counts = {
    documents: status.documents,
    pages: status.pages,
    tables: status.tables,
    "object types": types.length,
    "to review": status.to_review,
    "failed documents": status.failed_documents.length,
  };
  const state = [
    status.version ? `Version ${status.version} is published.` : "Nothing is published yet.",
    status.rolled_back ? "A rollback holds it." : "",
    status.frozen ? "The model is frozen." : "",
  ];
  return [
    heading("Overview", state.join(" ")),
    h("div", { class: "counts" }, Object.entries(counts).map(([name, count]) => card(null, h("b", {}, shown(count)), h("span", { class: "quiet" }, name)))),
    ledger(status.ledger),
    h("div", { class: "split even" }, card("Object types", types.length ? table(["Type", "Rows"], types) : quiet("None yet.")), uploader()),
    problems(status, OTHER_PROBLEMS, (where) => where),
    problems(status, TABLE_PROBLEMS, (id) => link(id, "tables", { id })),
    status.unmatched_corrections.length > 0 && card("Corrections that match nothing", list(status.unmatched_corrections)),
  ];
}

// Routes between pages, and follows the KB: a run shows live, and a new release redraws the page.

import { call, get } from "./api.js";
import { card, form, h, heading, link, present } from "./dom.js";
import ask from "./pages/ask.js";
import data from "./pages/data.js";
import lineage from "./pages/lineage.js";
import model from "./pages/model.js";
import overview from "./pages/overview.js";
import review from "./pages/review.js";
import source from "./pages/source.js";
import tables from "./pages/tables.js";

const PAGES = { overview, model, data, source, tables, lineage, review, ask };
const MENU = { overview: "Overview", ask: "Ask", model: "Data model", data: "Data", tables: "Tables", lineage: "Lineage", review: "Review" };
const main = document.querySelector("main");
let drawing = 0;
let version;
let timer;

async function draw() {
  const [, name = "overview", query] = location.hash.match(/^#\/(\w+)(?:\?(.*))?$/) ?? [];
  const turn = ++drawing;
  const menu = Object.entries(MENU).map(([page, title]) => link(title, page));
  menu[Object.keys(MENU).indexOf(name)]?.setAttribute("aria-current", "page");
  document.querySelector("nav").replaceChildren(...menu);
  document.title = `${MENU[name] ?? "Source"} · Strata`;
  main.setAttribute("aria-busy", "true");
  let content;
  try {
    content = await (Object.hasOwn(PAGES, name) ? PAGES[name] : overview)(Object.fromEntries(new URLSearchParams(query)));
  } catch (error) {
    content = error.status === 401 ? signIn() : [heading("This cannot be shown"), card(null, h("p", { class: "error" }, error.message))];
  }
  if (turn !== drawing) return;
  main.replaceChildren(...present([content]));
  main.setAttribute("aria-busy", "false");
  main.querySelector("[autofocus]")?.focus();
}

function signIn() {
  const submit = ({ token }) =>
    call("session", {}, { method: "POST", headers: { Authorization: `Bearer ${token}` } }).finally(() => location.reload());
  const field = h("input", { name: "token", type: "password", "aria-label": "Token", autofocus: true });
  return [heading("Sign in", "This explorer needs its token."), form(submit, field, h("button", { class: "primary" }, "Open"))];
}

function banner({ running, waiting, error }) {
  const run = running.at(-1);
  if (!run && !waiting) return error && h("div", { class: "error" }, `The last change failed: ${error}`);
  const left = run?.seconds_left ? `, about ${Math.ceil(run.seconds_left)} s left` : "";
  return h(
    "div",
    {},
    h("b", {}, run?.title ?? "Working"),
    h("progress", run?.total ? { value: run.done, max: run.total } : {}),
    run?.total ? `${run.done} of ${run.total}${left}` : null,
  );
}

async function follow() {
  const state = await get("activity").catch(() => null);
  if (state) {
    document.querySelector("#activity").replaceChildren(...present([banner(state)]));
    document.querySelector("#version").textContent = `${state.kb} · ${state.version ? `version ${state.version}` : "no release"}`;
    if (version !== undefined && version !== state.version) draw();
    version = state.version;
  }
  clearTimeout(timer);
  timer = setTimeout(follow, state?.running.length || state?.waiting ? 300 : 2000);
}

addEventListener("hashchange", draw);
addEventListener("changing", follow);
follow();
draw();

// Builds the page from nodes and text. No markup is ever parsed, so a document's text stays text.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(node.style, value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}

export const present = (children) => children.flat(Infinity).filter((child) => child !== false && child != null);
export const h = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export function href(page, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value != null && value !== ""));
  return `#/${page}${query.size ? `?${query}` : ""}`;
}

export const go = (page, parameters) => (location.hash = href(page, parameters));
export const link = (text, page, parameters, style) => h("a", { href: href(page, parameters), class: style }, text);
export const quiet = (...text) => h("p", { class: "quiet" }, text);
export const chip = (text, tone = "") => h("span", { class: `chip ${tone}` }, text);
export const row = (...children) => h("div", { class: "row" }, children);
export const list = (items, tag = "ul") => h(tag, {}, items.map((item) => h("li", {}, item)));
export const card = (title, ...children) => h("section", { class: "card" }, title && h("h2", {}, title), children);
export const heading = (title, about) => h("header", {}, h("h1", {}, title), about && quiet(about));
export const counted = (count, thing) => `${shown(count)} ${thing}${count === 1 ? "" : "s"}`;

export function shown(value, column = "") {
  if (typeof value !== "number" || /(^|_)year$/.test(column)) return value == null ? "" : String(value);
  return value.toLocaleString("en", { maximumSignificantDigits: 15 });
}

export function facts(pairs) {
  const known = Object.entries(pairs).filter(([, value]) => value != null && value !== "");
  return h("dl", {}, known.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));
}

// `wrap` may turn a cell's text into a link.
export function table(columns, rows, { wrap = (text) => text, head = (name) => name, tight = false } = {}) {
  const align = columns.map((_, n) => (rows.some((cells) => typeof cells[n] === "number") ? "number" : null));
  const cell = (value, n, at) =>
    h("td", { class: align[n] }, value instanceof Node ? value : wrap(shown(value, columns[n]), at, n));
  return h(
    "div",
    { class: "scroll" },
    h(
      "table",
      { class: tight && "tight" },
      h("thead", {}, h("tr", {}, columns.map((name, n) => h("th", { class: align[n] }, head(name))))),
      h("tbody", {}, rows.map((cells, at) => h("tr", {}, cells.map((value, n) => cell(value, n, at))))),
    ),
  );
}

export function pager(offset, size, total, move) {
  const button = (text, to, disabled) => h("button", { disabled, onclick: () => move(to) }, text);
  const range = total ? `${shown(offset + 1)}–${shown(Math.min(offset + size, total))} of ${shown(total)}` : "None";
  return row(
    h("span", { class: "quiet grow" }, range),
    button("Previous", Math.max(0, offset - size), offset === 0),
    button("Next", offset + size, offset + size >= total),
  );
}

export function select(label, options, chosen, onchange) {
  const items = options.map((name) => h("option", { selected: name === chosen }, name));
  return h("select", { "aria-label": label, onchange: (event) => onchange(event.target.value) }, items);
}

export function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit(Object.fromEntries(new FormData(event.target)));
  };
  return h("form", { class: "row", onsubmit }, children);
}

// A button that does something on the server, and shows beside itself why that failed.
export function action(text, act, style) {
  const fault = h("span", { class: "error" });
  const onclick = async ({ target }) => {
    target.disabled = true;
    fault.textContent = "";
    try {
      await act();
    } catch (error) {
      fault.textContent = error.message;
    }
    target.disabled = false;
  };
  return [h("button", { class: style, onclick }, text), fault];
}

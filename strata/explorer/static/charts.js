// Line charts, bar charts and layered graphs, as SVG.

import { h, shown, svg } from "./dom.js";

export const COLOURS = ["#12927d", "#3b7dd8", "#e8940c", "#9c5bd1", "#d6455d", "#6b8e23", "#1aa3c4", "#8a6d5a"];
const WIDTH = 1000;

const clipped = (text, most) => (text.length > most ? `${text.slice(0, most / 2 - 1)}…${text.slice(-most / 2)}` : text);
const scale = (low, high, from, to) => (value) => from + (high === low ? 0.5 : (value - low) / (high - low)) * (to - from);

export function legend(names) {
  const item = (name, n) => h("span", {}, h("i", { class: "swatch", style: { background: COLOURS[n] } }), name);
  return h("div", { class: "legend" }, names.map(item));
}

function ticks(values) {
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const rough = (high - low || 1) / 4;
  const step = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(rough))).find((one) => one >= rough);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, n) => (first + n) * step);
}

// A line is { name, points }, and a point { time, label, value, href }.
export function lineChart(lines) {
  const points = lines.flatMap((line) => line.points).toSorted((a, b) => a.time - b.time);
  const levels = ticks(points.map((point) => point.value));
  const x = scale(points[0].time, points.at(-1).time, 100, WIDTH - 40);
  const y = scale(levels[0], levels.at(-1), 210, 12);
  const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });
  const labelled = [];
  for (const point of points) if (!labelled.length || x(point.time) - x(labelled.at(-1).time) > 90) labelled.push(point);
  const dot = (line, colour) => (point) =>
    svg(
      "a",
      { href: point.href },
      svg("title", {}, `${line.name}, ${point.label}: ${shown(point.value)}`),
      svg("circle", { cx: x(point.time), cy: y(point.value), r: 3, fill: colour }),
    );
  // A line breaks where it lacks more periods than interleaving explains, so that a gap looks like one.
  const order = new Map([...new Set(points.map((point) => point.time))].map((time, n) => [time, n]));
  const step = (point, n, own) => {
    const follows = n > 0 && order.get(point.time) - order.get(own[n - 1].time) <= lines.length;
    return `${follows ? "L" : "M"}${x(point.time)},${y(point.value)}`;
  };
  const chart = svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${WIDTH} 240`, role: "img", "aria-label": "Values over time" },
    levels.map((level) => [
      svg("line", { class: "rule", x1: 70, x2: WIDTH, y1: y(level), y2: y(level) }),
      svg("text", { class: "quiet", x: 60, y: y(level) + 4, "text-anchor": "end" }, compact.format(level)),
    ]),
    labelled.map((point) => svg("text", { class: "quiet", x: x(point.time), y: 232, "text-anchor": "middle" }, clipped(point.label, 14))),
    lines.map((line, n) => [
      svg("path", { d: line.points.map(step).join(" "), fill: "none", stroke: COLOURS[n], "stroke-width": 1.8 }),
      line.points.map(dot(line, COLOURS[n])),
    ]),
  );
  return [chart, legend(lines.map((line) => line.name))];
}

// A bar is { label, value }.
export function barChart(bars) {
  const values = bars.map((bar) => bar.value);
  const x = scale(Math.min(0, ...values), Math.max(0, ...values), 280, WIDTH - 130);
  const draw = ({ label, value }, n) => [
    svg("text", { x: 268, y: n * 26 + 17, "text-anchor": "end" }, clipped(label, 40)),
    svg("rect", { x: Math.min(x(0), x(value)), y: n * 26 + 4, width: Math.abs(x(value) - x(0)), height: 18, rx: 3, fill: COLOURS[0] }),
    svg("text", { class: "quiet", x: Math.max(x(0), x(value)) + 8, y: n * 26 + 17 }, shown(value)),
  ];
  return svg("svg", { class: "chart", viewBox: `0 0 ${WIDTH} ${bars.length * 26}`, role: "img", "aria-label": "Bar chart" }, bars.map(draw));
}

// `layers` maps a heading to its nodes, { id, text, href, chosen }. An edge is [id, id, text].
export function graph(layers, edges) {
  const columns = Object.entries(layers);
  const [gap, pitch] = [columns.length > 3 ? 56 : 150, 32];
  const width = (WIDTH - gap * (columns.length - 1)) / columns.length - 1;
  const tallest = Math.max(...columns.map(([, nodes]) => nodes.length));
  const places = new Map(columns.flatMap(([, nodes], c) => nodes.map((node, n) => [node.id, { x: c * (width + gap) + 0.5, y: 26 + n * pitch }])));
  const edge = ([from, to, text]) => {
    const [a, b] = [places.get(from), places.get(to)].toSorted((one, other) => one.x - other.x);
    const [x1, y1, y2] = [a.x + width, a.y + 13, b.y + 13];
    return [
      svg("path", { class: "edge", d: `M${x1},${y1} C${x1 + gap / 2},${y1} ${b.x - gap / 2},${y2} ${b.x},${y2}` }),
      text && svg("text", { class: "quiet", x: x1 + 6, y: y1 - 4 }, text),
    ];
  };
  const box = (node) => {
    const { x, y } = places.get(node.id);
    return svg(
      "a",
      { class: `node ${node.chosen ? "chosen" : ""}`, href: node.href },
      svg("title", {}, node.text),
      svg("rect", { x, y, width, height: 26, rx: 6 }),
      svg("text", { x: x + 10, y: y + 17 }, clipped(node.text, 2 * Math.floor(width / 14.5))),
    );
  };
  return svg(
    "svg",
    { class: "graph", viewBox: `0 0 ${WIDTH} ${28 + tallest * pitch}` },
    columns.map(([title], c) => svg("text", { class: "quiet", x: c * (width + gap) + 2, y: 14 }, title)),
    edges.map(edge),
    columns.map(([, nodes]) => nodes.map(box)),
  );
}

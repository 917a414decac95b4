"use strict";
const PAGE = 100, NODES = 30, BLUE = "#2166ac";
const $ = selector => document.querySelector(selector);
const {columns, arrow, kind} = JSON.parse($("#settings").textContent);
const rules = JSON.parse($("#rows").textContent).map(row => {
  const rule = {};
  columns.forEach((name, k) => rule[name] = row[k] ?? Infinity);
  rule.x = rule.antecedent_names ?? rule.antecedent;
  rule.y = rule.consequent_names ?? rule.consequent;
  rule.rule = `${rule.x.join(", ")} ${arrow} ${rule.y.join(", ")}`;
  rule.words = `${rule.rule} ${rule.antecedent} ${rule.consequent} ${rule.group ?? ""}`.toLowerCase();
  return rule;
});
const titles = {n_both: "both", n_antecedent_only: "X only", n_consequent_only: "Y only", n_neither: "neither", p_value: "p"};
const shownColumns = ["rule", "group", ...Object.keys(titles).slice(0, 4), kind === "classic" ? "conviction" : "scd",
  "support", "confidence", "lift", "jaccard", "phi", "p_value", "closeness"].filter(c => c === "rule" || columns.includes(c));
let matching, limit, chosen;

function add(parent, tag, text, attributes = {}) {
  const element = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  if (text !== undefined) element.textContent = text;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function format(value) {
  if (typeof value !== "number") return value;
  if (value === Infinity) return "∞";
  return Number.isInteger(value) || value >= 100 ? Math.round(value).toLocaleString("en") : value.toPrecision(3);
}

function drawTable() {
  const body = $("#rules tbody");
  body.replaceChildren();
  for (const rule of matching.slice(0, limit)) {
    const row = add(body, "tr", undefined, {tabindex: 0, class: rule === chosen ? "chosen" : ""});
    for (const column of shownColumns) add(row, "td", format(rule[column]));
    row.onfocus = () => {
      $(".chosen")?.classList.remove("chosen");
      row.classList.add("chosen");
      choose(rule);
    };
  }
  $("#shown").textContent = `Showing ${format(Math.min(limit, matching.length))} of ${format(matching.length)} matching rules`;
  $("#more").hidden = limit >= matching.length;
}

function choose(rule) {
  chosen = rule;
  $("#sides").replaceChildren();
  if (rule) for (const side of "xy") add($("#sides"), "p", `${side.toUpperCase()}: ${rule[side].join(", ")}`);
  document.querySelectorAll("#cells td").forEach((cell, k) => {
    cell.textContent = rule ? format(rule[Object.keys(titles)[k]]) : "";
    cell.className = {coherent: [0, 3], negative: [1, 2], classic: [0]}[kind].includes(k) ? "agrees" : "";
  });
  drawPlot();
}

function drawPlot() {
  const pen = $("#plot").getContext("2d"), left = 80, right = 680, top = 20, bottom = 470;
  const low = Math.floor(Math.log10(matching.reduce((least, r) => Math.min(least, r.support), 0.1)));
  const x = support => right - (right - left) * Math.log10(support) / low;
  const y = confidence => bottom - (bottom - top) * confidence;
  const mark = (rule, size) => pen.fillRect(x(rule.support) - size / 2, y(rule.confidence) - size / 2, size, size);
  const grid = (box, label, ...at) => {
    pen.fillStyle = "#dde2e8";
    pen.fillRect(...box);
    pen.fillStyle = "#586474";
    pen.fillText(label, ...at);
  };
  pen.clearRect(0, 0, 720, 540);
  pen.font = "20px sans-serif";
  pen.textAlign = "center";
  for (let k = low; k <= 0; k++) grid([x(10 ** k), top, 2, bottom - top], `${+(10 ** (k + 2)).toPrecision(1)}%`, x(10 ** k), bottom + 26);
  for (let c = 0; c <= 1; c += 0.25) grid([left, y(c), right - left, 2], `${c * 100}%`, left - 36, y(c) + 7);
  pen.fillText("support (log scale)", (left + right) / 2, bottom + 58);
  pen.fillStyle = BLUE + (matching.length > 2000 ? "40" : "b0");
  for (const rule of matching) mark(rule, matching.length > 2000 ? 4 : 8);
  pen.fillStyle = "#d6604d";
  if (chosen) mark(chosen, 14);
}

// The items of the first rules, joined where they stand on opposite sides.
function network() {
  const nodes = new Map(), links = new Map();
  let used = 0;
  for (const rule of matching.slice(0, 2000)) {
    const names = [...rule.x, ...rule.y];
    if (nodes.size + names.filter(name => !nodes.has(name)).length > NODES) break;
    for (const name of names) {
      const k = nodes.size, angle = k * 2.4;
      if (!nodes.has(name)) nodes.set(name, {k, name, x: 180 + 16 * Math.sqrt(k) * Math.cos(angle), y: 135 + 16 * Math.sqrt(k) * Math.sin(angle)});
    }
    for (const a of rule.x) for (const b of rule.y) {
      const ends = [nodes.get(a), nodes.get(b)].sort((p, q) => p.k - q.k);
      links.set(ends[0].k * NODES + ends[1].k, ends);
    }
    used++;
  }
  return {nodes: [...nodes.values()], links: [...links.values()], used};
}

// Springs on links and repulsion between all nodes; wider than tall, to leave room for labels.
function spread(nodes, links) {
  const gap = Math.min(90, 190 / Math.sqrt(nodes.length));
  const push = (a, b, force) => {
    const dx = (a.x - b.x) / 1.6, dy = a.y - b.y, distance = Math.hypot(dx, dy) || 1, step = force(distance) / distance;
    a.x += dx * step; a.y += dy * step; b.x -= dx * step; b.y -= dy * step;
  };
  for (let heat = 1; heat > 0; heat -= 1 / 250) {
    for (const a of nodes) for (const b of nodes) if (a.k < b.k) push(a, b, d => heat * Math.min(5, gap * gap / d / d));
    for (const [a, b] of links) push(a, b, d => heat * Math.max(-5, (gap * 0.6 - d) / 12));
    for (const node of nodes) {
      node.x = Math.min(315, Math.max(45, node.x + (180 - node.x) * heat / 60));
      node.y = Math.min(254, Math.max(16, node.y + (135 - node.y) * heat / 40));
    }
  }
}

function drawNetwork() {
  const {nodes, links, used} = network(), svg = $("#network"), labels = [];
  spread(nodes, links);
  svg.replaceChildren();
  for (const [a, b] of links) add(svg, "line", undefined, {x1: a.x, y1: a.y, x2: b.x, y2: b.y, stroke: "#a9c4e0"});
  for (const {name, x, y} of nodes) {
    const group = add(svg, "g");
    add(group, "title", name);
    add(group, "circle", undefined, {cx: x, cy: y, r: 3.5, fill: BLUE});
    const label = name.length > 18 ? name.slice(0, 17) + "…" : name, half = label.length * 2.8;
    const middle = Math.min(360 - half, Math.max(half, x));
    const free = row => !labels.some(l => Math.abs(l.row - row) < 10 && Math.abs(l.middle - middle) < l.half + half);
    const row = [y - 6, y + 13].find(free);  // a name with no room shows on hover
    if (row) {
      labels.push({row, middle, half});
      add(group, "text", label, {x: middle, y: row, "text-anchor": "middle"});
    }
    group.onclick = () => { $("#search").value = name; refresh(); };
  }
  $("#network-note").textContent = `Items of the first ${format(used)} matching rules. Click one to search for it.`;
}

function refresh() {
  const words = $("#search").value.toLowerCase().split(/\s+/);
  matching = rules.filter(rule => words.every(word => rule.words.includes(word)));
  limit = PAGE;
  choose(matching[0]);
  drawTable();
  drawNetwork();
}

for (const column of shownColumns) {
  const head = add($("#rules thead tr"), "th");
  add(head, "button", titles[column] ?? column).onclick = () => {
    const before = head.getAttribute("aria-sort");
    const ascending = before ? before === "descending" : ["rule", "group", "p_value"].includes(column);
    $("[aria-sort]")?.removeAttribute("aria-sort");
    head.setAttribute("aria-sort", ascending ? "ascending" : "descending");
    rules.sort((a, b) => (ascending ? 1 : -1) * ((a[column] > b[column]) - (a[column] < b[column])));
    refresh();
  };
}
$("#search").oninput = refresh;
$("#more").onclick = () => { limit += 5 * PAGE; drawTable(); };
refresh();

// A card for each family. Items stand on a ring, each with a row to itself on its side, so no label is cut or covered.
const OVERVIEW = {most: 12, share: 1 / 3}, CLOSE_UP = {most: 30, share: 0};  // the second for the rules of one item
const NUMBERED_LINKS = 9;
const CARD = 400, WIDEST_RING = 200, LABEL = 130, LINE = 14, FONT = "12px system-ui, sans-serif";
const network = $("#network"), ruler = document.createElement("canvas").getContext("2d");
let networkOf;

function setUpNetwork() {
  ruler.font = FONT;
  const zoom = $("#zoom");
  zoom.oninput = () => network.style.setProperty("--zoom", zoom.value);
  network.onkeydown = event => {
    const mark = event.target, card = mark.closest("figure");
    if (!card) return;
    const marks = [...card.querySelectorAll("[role=button]")], place = marks.indexOf(mark);
    const next = {
      ArrowRight: marks[(place + 1) % marks.length],
      ArrowLeft: marks.at(place - 1),
      ArrowDown: card.nextElementSibling?.querySelector(".item"),
      ArrowUp: card.previousElementSibling?.querySelector(".item"),
    }[event.key];
    if (next) next.focus();
    else if (event.key === "Enter" || event.key === " ") mark.onclick();
    else return;
    event.preventDefault();
  };
}

function drawNetwork() {
  if (currentView() !== "network" || networkOf === matching) return;
  networkOf = matching;
  const families = familiesOf(matching);
  const heaviest = matching.reduce((most, rule) => Math.max(most, restsOn(rule)), 1);
  const hadFocus = network.contains(document.activeElement);
  network.replaceChildren();
  network.scrollTop = 0;
  const tallest = families.reduce((most, family) => Math.max(most, drawFamily(family, heaviest)), 1);
  network.style.setProperty("--cards", Math.min(3, families.length));
  network.style.setProperty("--shape", CARD / tallest);
  const first = network.querySelector(".item");
  first?.setAttribute("tabindex", 0);  // the network is one stop for the Tab key
  if (hadFocus) first?.focus();
  markChosen();

  $("#network-note").textContent = `${counted(families.length, "family", "families")}, in the table's order. `
    + "A link shows its pair's baskets"
    + (network.querySelector(".indirect") ? ", and a dashed one stands for a longer rule. " : ". ")
    + "Click an item or a link, or use the arrow keys and Enter.";
}

// Returns the card's height.
function drawFamily(family, heaviest) {
  const {members, links, drawn} = coreOf(family, held.length ? CLOSE_UP : OVERVIEW);
  const {nodes, height} = ring(members), card = add(network, "figure");
  const group = has("group") ? [...groupParts(family[0].group), ". "] : [];
  const part = drawn < family.length ? `, ${whole(drawn)} drawn` : "";
  write(add(card, "figcaption", "", {class: "quiet"}), [...group, counted(family.length, "rule"), part]);
  const svg = add(card, "svg", "", {viewBox: `${-CARD / 2} 0 ${CARD} ${height}`, style: `font: ${FONT}`});
  const mark = (kind, title) => {
    const element = add(svg, "g", "", {class: kind, role: "button", tabindex: -1});
    add(element, "title", isolated(title));
    return element;
  };
  for (const {ends, rule} of links.toReversed()) {  // the best go on top
    const [a, b] = ends.map(k => nodes[k]), weight = restsOn(rule);
    const baskets = settings.kind === "apart" ? rule.n_both : weight, ownRule = rule.size === 2;  // or else the pair's count is unknown
    const link = mark(ownRule ? "link" : "link indirect", [...ruleParts(rule), `: ${counted(baskets, "basket")}`]);
    markFor(rule, link);
    const bend = a.side === b.side ? -a.side * Math.min(90, 40 * (ends[1] - ends[0] - 1)) : 0;  // round the items between
    const middle = {x: (a.x + b.x) / 2 + bend, y: (a.y + b.y) / 2}, d = `M${a.x},${a.y} Q${middle.x},${middle.y} ${b.x},${b.y}`;
    add(link, "path", "", {d, class: "reach"});
    add(link, "path", "", {d, "stroke-width": ownRule ? 0.5 + 6 * Math.sqrt(weight / heaviest) : 1.5});
    if (ownRule && links.length <= NUMBERED_LINKS) {
      const t = a.side === b.side || Math.abs(a.y - b.y) < 1 ? 0.5 : 0.28;  // off centre, where diagonals cross
      const along = axis => (1 - t) ** 2 * a[axis] + 2 * t * (1 - t) * middle[axis] + t * t * b[axis];
      add(link, "text", whole(baskets), {x: along("x"), y: along("y") + 4});
    }
  }
  for (const {item, lines, side, x, y} of nodes) {
    const node = mark("item", [{name: item.label}, ...item.label === item.id ? [] : [" (", {name: item.id}, ")"]]);
    node.onclick = () => hold([item]);
    add(node, "circle", "", {cx: x, cy: y, r: 5});
    lines.forEach((line, k) => add(node, "text", line, {
      x: x + 10 * side, y: y + 4 + LINE * (k - (lines.length - 1) / 2), "text-anchor": side < 0 ? "end" : "start",
    }));
  }
  return height;
}

// Items go down the left side and up the right.
function ring(members) {
  const nodes = members.map(item => ({item, lines: wrap(item.name)})), nLeft = Math.ceil(nodes.length / 2);
  const widest = Math.max(...nodes.flatMap(node => node.lines).map(line => ruler.measureText(line).width));
  const radius = Math.min(WIDEST_RING / 2, CARD / 2 - widest - 20);
  const height = nLeft * Math.max(44, 14 + LINE * Math.max(...nodes.map(node => node.lines.length)));
  nodes.forEach((node, k) => {
    node.side = k < nLeft ? -1 : 1;
    const share = k < nLeft ? (k + 0.5) / nLeft : 1 - (k - nLeft + 0.5) / (nodes.length - nLeft);
    node.y = height * share;
    node.x = node.side * radius * Math.sqrt(1 - 0.7 * (2 * share - 1) ** 2);
  });
  return {nodes, height};
}

// Lines no wider than LABEL, broken at a space where there is one.
function wrap(label) {
  const lines = [""];
  for (const character of label.replace(/\s+/g, " ")) {
    const line = lines.pop(), cut = character === " " ? line.length : line.lastIndexOf(" ");
    if (ruler.measureText(line + character).width <= LABEL) lines.push(line + character);
    else if (cut > 0) lines.push(line.slice(0, cut), (line + character).slice(cut + 1));
    else lines.push(line, character);
  }
  return lines;
}

// Confidence against support, a point for each matching rule. A canvas copes with 100,000 of them.
const canvas = $("#plot"), MARGIN = {left: 64, right: 24, top: 12, bottom: 44};
const plottedSupport = rule => rule.support || 0.5 / settings.baskets;  // a pair that is apart may share no basket
let points = [];

function setUpPlot() {
  const grey = rules.some(isThin) ? ` Grey ones rest on fewer than ${FEW} baskets.` : "";
  $("#plot-note").textContent = `Each point is a rule: click one, or step through them with the arrow keys.${grey}`;
  new ResizeObserver(drawPlot).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").onchange = drawPlot;
  canvas.onmousemove = event => {
    const rule = ruleAt(event);
    canvas.title = rule ? isolated(ruleParts(rule)) : "";
    canvas.style.cursor = rule ? "pointer" : "";
  };
  canvas.onclick = event => choose(ruleAt(event) ?? chosen);
  canvas.onkeydown = event => {
    const move = {ArrowLeft: ["support", -1], ArrowRight: ["support", 1], ArrowDown: ["confidence", -1], ArrowUp: ["confidence", 1]}[event.key];
    if (!move) return;
    event.preventDefault();
    const [column, step] = move, ordered = matching.toSorted((a, b) => a[column] - b[column]);
    choose(ordered[ordered.indexOf(chosen) + step] ?? chosen);
  };
}

function ruleAt({offsetX, offsetY}) {
  let nearest, reach = 16;
  for (const {rule, x, y} of points) {
    const distance = Math.hypot(x - offsetX, y - offsetY);
    if (distance < reach) [nearest, reach] = [rule, distance];
  }
  return nearest;
}

function drawPlot() {
  const {clientWidth: width, clientHeight: height} = canvas;
  if (!width) return;  // another view is showing
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d"), style = getComputedStyle(canvas);
  const colours = Object.fromEntries(["line", "quiet", "accent", "mark"].map(name => [name, style.getPropertyValue(`--${name}`)]));
  pen.scale(devicePixelRatio, devicePixelRatio);
  const {x, y} = drawAxes(pen, width, height, colours);

  points = matching.map(rule => ({rule, x: x(plottedSupport(rule)), y: y(rule.confidence)}));
  const crowded = points.length > 2000;
  const dot = (point, radius, colour) => {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.arc(point.x, point.y, radius, 0, 2 * Math.PI);
    pen.fill();
  };
  pen.globalAlpha = crowded ? 0.5 : 0.8;
  const spots = new Map(points.map(point => [Math.round(point.x) * height + Math.round(point.y), point]));
  for (const point of spots.values()) dot(point, crowded ? 2.5 : 5, isThin(point.rule) ? colours.quiet : colours.accent);
  pen.globalAlpha = 1;
  if (chosen) dot({x: x(plottedSupport(chosen)), y: y(chosen.confidence)}, 8, colours.mark);
}

// Draws the grid, and returns the two scales. Support spans whole powers of ten.
function drawAxes(pen, width, height, colours) {
  const {left, top} = MARGIN, right = width - MARGIN.right, bottom = height - MARGIN.bottom;
  const plotted = matching.length ? matching : rules;
  const least = plotted.every(rule => rule.confidence >= 0.5) ? 0.5 : 0;
  const supports = plotted.map(rule => Math.log10(plottedSupport(rule)));
  const high = Math.ceil(supports.reduce((a, b) => Math.max(a, b)));
  const low = Math.min(high - 1, Math.floor(supports.reduce((a, b) => Math.min(a, b))));
  const x = support => left + (right - left) * (Math.log10(support) - low) / (high - low);
  const y = confidence => bottom - (bottom - top) * (confidence - least) / (1 - least);
  const gridLine = (box, label, ...at) => {
    pen.fillStyle = colours.line;
    pen.fillRect(...box);
    pen.fillStyle = colours.quiet;
    pen.fillText(label, ...at);
  };
  pen.font = "12px system-ui, sans-serif";
  pen.textAlign = "center";
  const steps = (right - left) / (high - low) > 180 ? [1, 2, 5] : [1];
  for (let power = low; power <= high; power++) {
    for (const support of (power < high ? steps : [1]).map(step => step * 10 ** power)) {
      gridLine([x(support), top, 1, bottom - top], percent(support), x(support), bottom + 18);
    }
  }
  for (const share of [0, 1, 2, 3, 4, 5].map(step => least + (1 - least) * step / 5)) {
    gridLine([left, y(share), right - left, 1], percent(share), left - 24, y(share) + 4);
  }
  pen.fillText("Support (log scale)", (left + right) / 2, bottom + 38);
  pen.save();
  pen.rotate(-Math.PI / 2);
  pen.fillText("Confidence", -(top + bottom) / 2, 12);
  pen.restore();
  return {x, y};
}

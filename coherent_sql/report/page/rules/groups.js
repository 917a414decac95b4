// The groups of --by: the choice among them, and the view that sets them side by side.
const groups = [...groupCells.keys()], groupBoxes = new Map();
const groupPlaces = new Map(groups.map((group, place) => [group, place]));
// A symmetric rule has its rarer side on the left, which may be another side in the next group.
const COMPARED = MEASURES.filter(measure => settings.kind === "classic" || measure.symmetric);
const MORE_ROWS = 100;

function setUpGroups() {
  for (const group of groups) {
    const label = add($("#group-list"), "label");
    groupBoxes.set(group, add(label, "input", "", {type: "checkbox"}));
    write(label, [{name: groupName(group)}]);
  }
  document.addEventListener("click", event => $("#groups").open &&= $("#groups").contains(event.target));
  $("#groups").onkeydown = event => $("#groups").open &&= event.key !== "Escape";
  for (const measure of COMPARED) add($("#compared"), "option", measure.title, {value: measure.column});
  $("#compared").onchange = () => {
    drawComparison();
    saveAddress();
  };
  $("#more").onclick = () => drawComparison($("#comparison tbody").rows.length + MORE_ROWS);
}

const chosenGroups = () => groups.filter(group => groupBoxes.get(group).checked);

function chooseGroups(some) {
  for (const [group, box] of groupBoxes) box.checked = some.includes(group);
}

function drawGroupChoice() {
  const names = chosenGroups().map(group => [{name: groupName(group)}]);
  $("#groups summary").replaceChildren();
  write($("#groups summary"), names.length ? joined(names, ", ") : ["All"]);
}

// A row for each rule and a column for each group. Rules that more groups share come first.
function drawComparison(most = MORE_ROWS) {
  if (currentView() !== "groups") return;
  const rows = new Map(), measure = COMPARED[$("#compared").selectedIndex];
  for (const rule of matching) {
    const sides = [rule.antecedent, rule.consequent].map(side => JSON.stringify(side));
    const key = `${settings.kind === "classic" ? sides : sides.sort()}`;
    rows.set(key, (rows.get(key) ?? new Map()).set(rule.group, rule));
  }
  const comparedRows = [...rows.values()].sort((a, b) => b.size - a.size);  // each maps groups to the rule as found there
  const present = new Set(matching.map(rule => rule.group));
  const columns = chosenGroups().length ? chosenGroups() : groups.filter(group => present.has(group));

  $("#comparison").replaceChildren();
  const head = add(add($("#comparison"), "thead"), "tr"), body = add($("#comparison"), "tbody");
  add(head, "th", `X ${settings.arrow} Y`, {class: "text"});
  for (const group of columns) write(add(head, "th", "", {scope: "col"}), [{name: groupName(group)}]);
  for (const found of comparedRows.slice(0, most)) {
    const row = add(body, "tr"), [first] = found.values();
    write(add(row, "th", "", {class: "text", scope: "row"}), ruleParts(first));
    for (const rule of columns.map(group => found.get(group))) {
      const cell = add(row, "td");
      if (rule) markFor(rule, add(cell, "button", written(measure, rule[measure.column])));
    }
  }
  $("#more").hidden = comparedRows.length <= most;
  markChosen();
}

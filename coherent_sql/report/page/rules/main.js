// What the views share, and the start of the page.
let matching = [];  // the rules that pass the filters, in the table's order
let chosen;

function refresh() {
  filterTable(currentFilter());
}

function showMatching() {
  matching = matchingRules();
  $("#shown").textContent = matching.length < rules.length
    ? `${whole(matching.length)} of ${counted(rules.length, "rule")}`
    : counted(rules.length, "rule");
  $("#download").disabled = !matching.length;
  drawNetwork();
  choose(matching[0]);
}

function choose(rule) {
  chosen = rule;
  markRows();
  markNetwork();
  drawPlot();
  drawChosen();
}

function showView(tab) {
  for (const button of $$("#views button")) {
    button.setAttribute("aria-pressed", button === tab);
    $(`#${button.getAttribute("aria-controls")}`).hidden = button !== tab;
  }
  drawNetwork();
}

setUpFilters();
setUpTable();
setUpNetwork();
setUpPlot();
setUpSecrets();
// Turning a page changes neither the matching rules nor the chosen one.
let stale = true;
table.on("search order", () => stale = true);
table.on("draw", () => {
  if (stale) showMatching();
  stale = false;
});
for (const button of $$("#views button")) button.onclick = () => showView(button);
$("#download").onclick = downloadRules;
$("#chosen details").open = matchMedia("(min-width: 900px)").matches;
showView($("#views button"));
refresh();

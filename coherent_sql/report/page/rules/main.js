// What the views share, and the start of the page.
let matching = [];  // the rules that pass the filters, in the table's order
let chosen;
const markedRules = new WeakMap();  // links and cells, each with the rule that it stands for

function refresh() {
  drawGroupChoice();
  filterTable(currentFilter());
}

function showMatching() {
  matching = matchingRules();
  $("#shown").textContent = matching.length < rules.length
    ? `${whole(matching.length)} of ${counted(rules.length, "rule")}`
    : counted(rules.length, "rule");
  $("#download").disabled = !matching.length;
  drawNetwork();
  drawComparison();
  choose(matching[0]);
  saveAddress();
}

function choose(rule) {
  chosen = rule;
  turnTableTo(matching.indexOf(rule));
  markRows();
  markChosen();
  drawPlot();
  drawChosen();
}

function markFor(rule, element) {
  markedRules.set(element, rule);
  element.classList.add("mark");
  element.onclick = () => choose(rule);
}

function markChosen() {
  for (const element of $$(".mark")) element.classList.toggle("chosen", markedRules.get(element) === chosen);
}

const currentView = () => $("#views [aria-pressed=true]")?.value;

function showView(name) {
  const tabs = $$("#views button"), tab = tabs.find(button => button.value === name && !button.hidden) ?? tabs[0];
  for (const button of tabs) {
    button.setAttribute("aria-pressed", button === tab);
    $(`#${button.getAttribute("aria-controls")}`).hidden = button !== tab;
  }
  drawNetwork();
  drawComparison();
  saveAddress();
}

setUpFilters();
setUpGroups();
setUpTable();
setUpNetwork();
setUpPlot();
setUpSecrets();
// Turning a page changes neither the matching rules nor the chosen one.
let stale = true;
table.on("search order", () => stale = true);
table.on("draw", () => {
  if (!stale) return;
  stale = false;
  showMatching();
});
for (const button of $$("#views button")) button.onclick = () => {
  showView(button.value);
  $("#rules .chosen")?.scrollIntoView({block: "nearest"});
};
$("#download").onclick = downloadRules;
$("#show-licences").onclick = () => $("#licences").showModal();
$("#chosen details").open = matchMedia("(min-width: 900px)").matches;
addEventListener("popstate", restoreAddress);
restoreAddress();

// The view, the filters, the order and the picks live in the address, so that Back, reload and a bookmark work.
// Items, groups and picks go by name, so an address still means the same when the page is written anew.
let restoring = false, typedIn;

function saveAddress() {
  if (restoring) return;
  const address = new URLSearchParams([
    ...currentView() === "table" ? [] : [["view", currentView()]],
    ...fields().filter(field => field.value).map(field => [field.name, field.value]),
    ...held.map(item => ["item", item.id]),
    ...chosenGroups().map(group => ["group", group]),
    ...tableOrder().map(([column, direction]) => ["sort", `${column} ${direction}`]),
    ...$("#thin input").checked ? [] : [["thin", "mixed"]],
    ...$("#compared").selectedIndex > 0 ? [["compare", $("#compared").value]] : [],
    ...[...picked.keys()].map(key => ["pick", key]),
    ...$("#whole").checked ? [["hide", "itemsets"]] : [],
  ]);
  if (`${address}` === location.hash.slice(1)) return;
  const field = fields().find(field => field === document.activeElement);
  history[field && field === typedIn ? "replaceState" : "pushState"](null, "", `#${address}`);  // a word is one step back
  typedIn = field;
}

function restoreAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  restoring = true;
  typedIn = undefined;
  for (const field of fields()) field.value = address.get(field.name) ?? "";
  chooseGroups(address.getAll("group"));
  orderTable(address.getAll("sort").map(entry => entry.split(" ")));
  $("#thin input").checked = !address.has("thin");
  $("#compared").selectedIndex = Math.max(0, COMPARED.findIndex(measure => measure.column === address.get("compare")));
  $("#whole").checked = address.has("hide");
  $("#secrets").close();
  pickOnly(address.getAll("pick"));
  hold(address.getAll("item").flatMap(id => items.get(id) ?? []));
  showView(address.get("view"));
  restoring = false;
}

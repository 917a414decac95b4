// The table. DataTables sorts and pages it; titles and cells are filled here, so that no name is read as HTML.
let table, columns;

function setUpTable() {
  const thin = $("#thin"), thinLast = thin.querySelector("input");
  const byLuck = (a, b) => thinLast.checked ? a.thin - b.thin : 0;
  const byValue = (a, b) => (a.value > b.value) - (a.value < b.value);
  DataTable.ext.type.order["lucky-asc"] = (a, b) => byLuck(a, b) || byValue(a, b);
  DataTable.ext.type.order["lucky-desc"] = (a, b) => byLuck(a, b) || byValue(b, a);

  const column = (name, title, className, sortKey, fill, more) => ({
    name, ariaTitle: title, className, data: null, type: "string", searchable: false, orderSequence: ["asc", "desc"],
    render: (_, purpose, rule) => purpose === "sort" ? sortKey(rule) : "",
    createdCell: (cell, _, rule) => fill(cell, rule),
    ...more,
  });
  const numbers = measure => column(
    measure.column,
    measure.title,
    measure.phone ? "number" : "number wide-only",
    rule => measure.lucky ? {thin: isThin(rule), value: rule[measure.column]} : rule[measure.column],
    (cell, rule) => cell.textContent = written(measure, rule[measure.column]),
    {type: measure.lucky ? "lucky" : "num", orderSequence: measure.column === "p_value" ? ["asc", "desc"] : ["desc", "asc"]},
  );
  const fillGroup = (cell, rule) => write(cell, [{name: groupName(rule.group)}]);
  columns = [
    ...settings.hideable ? [column("pick", "Pick", "pick", () => "", fillPick, {orderable: false})] : [],
    column("rule", `X ${settings.arrow} Y`, "rule text", ruleText, fillRule),
    ...has("group") ? [column("group", settings.by, "group text", rule => groupPlaces.get(rule.group), fillGroup, {type: "num"})] : [],
    // A classic rule has more ratios to show, and its other three cells matter less.
    ...MEASURES.filter(measure => !measure.cell || measure.column === "n_both" || settings.kind !== "classic").map(numbers),
  ];
  const head = add(add($("#rules"), "thead"), "tr");
  for (const {name, ariaTitle} of columns) {
    add(head, "th", ariaTitle, {title: MEASURES.find(measure => measure.column === name)?.meaning ?? ""});
  }
  table = new DataTable("#rules", {
    data: rules,
    columns,
    order: [], orderDescReverse: false, orderClasses: false, autoWidth: false, pageLength: 100,
    layout: {topStart: null, topEnd: null, bottomStart: thin, bottomEnd: {paging: {buttons: 5, firstLast: false}}},
    language: {zeroRecords: "No rule matches. Loosen a filter, or press Clear.", paginate: {previous: "Previous", next: "Next"}},
    createdRow: setUpRow,
  });
  table.on("draw", () => {
    $(".dt-layout-table").scrollTop = 0;
    markRows();
  });
  // On a phone the whole page scrolls, and the buttons are at its foot.
  $("#table-view").addEventListener("click", event => {
    if (event.target.matches(".dt-paging-button:not(.disabled)")) requestAnimationFrame(() => $("#table-view").scrollIntoView());
  }, {capture: true});

  thin.querySelector("span").textContent = `Rules on fewer than ${FEW} baskets are grey, and come last when sorted by a ratio`;
  thin.hidden = !rules.some(isThin);
  thinLast.onchange = refresh;
}

function fillPick(cell, rule) {
  const box = add(add(cell, "label"), "input", "", {type: "checkbox", tabindex: -1, "aria-label": `Pick ${ruleText(rule)}`});
  box.onchange = () => togglePick(rule);
}

function fillRule(cell, rule) {
  const line = add(cell, "div", "", {class: "names"});
  for (const side of [rule.x, rule.y]) {
    if (side === rule.y) add(line, "b", ` ${settings.arrow} `);
    write(line, itemsParts(side));
  }
  if (labelled) write(add(cell, "div", "", {class: "ids quiet"}), ruleParts(rule, "quotedId"));
}

function setUpRow(row, rule) {
  row.classList.toggle("quiet", isThin(rule));
  row.addEventListener("focusin", () => choose(rule));
  row.onkeydown = event => {
    if (event.key === "ArrowDown") row.nextElementSibling?.focus();
    else if (event.key === "ArrowUp") row.previousElementSibling?.focus();
    else if (event.key === " " && settings.hideable) togglePick(rule);
    else return;
    event.preventDefault();
  };
}

// The table is one stop for the Tab key: the chosen row, or else the page's first.
function markRows() {
  const rows = table.rows({page: "current"}), shown = rows.data().toArray();
  const stop = shown.includes(chosen) ? chosen : shown[0];
  rows.nodes().each((row, k) => {
    row.tabIndex = shown[k] === stop ? 0 : -1;
    row.classList.toggle("chosen", shown[k] === chosen);
    if (settings.hideable) row.querySelector("input").checked = isPicked(shown[k]);
  });
}

function turnTableTo(place) {
  const page = Math.floor(place / table.page.len());
  if (place >= 0 && page !== table.page()) table.page(page).draw("page");
}

// The order as a list of [column's name, "asc" or "desc"]. A new one takes effect with the next filtering.
const tableOrder = () => table.order().filter(([, direction]) => direction).map(([k, direction]) => [columns[k].name, direction]);

function orderTable(order) {
  const places = order.map(([name, direction]) => [columns.findIndex(column => column.name === name), direction]);
  table.order(places.filter(([k, direction]) => k >= 0 && ["asc", "desc"].includes(direction)));
}

function filterTable(test) {
  table.search.fixed("filters", (_, rule) => test(rule)).draw();
}

const matchingRules = () => table.rows({search: "applied"}).data().toArray();

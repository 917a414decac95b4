// The table. DataTables sorts and pages it; cells are filled here, so that no name is read as HTML.
let table;

function setUpTable() {
  const thin = $("#thin"), thinLast = thin.querySelector("input");
  const byLuck = (a, b) => thinLast.checked ? a.thin - b.thin : 0;
  const byValue = (a, b) => (a.value > b.value) - (a.value < b.value);
  DataTable.ext.type.order["lucky-asc"] = (a, b) => byLuck(a, b) || byValue(a, b);
  DataTable.ext.type.order["lucky-desc"] = (a, b) => byLuck(a, b) || byValue(b, a);

  const column = (title, className, sortKey, fill, more) => ({
    title, className, data: null, type: "string", searchable: false, orderSequence: ["asc", "desc"],
    render: (_, purpose, rule) => purpose === "sort" ? sortKey(rule) : "",
    createdCell: (cell, _, rule) => fill(cell, rule),
    ...more,
  });
  const numbers = measure => column(
    `<span title="${measure.meaning}">${measure.title}</span>`,
    measure.phone ? "number" : "number wide-only",
    rule => measure.lucky ? {thin: isThin(rule), value: rule[measure.column]} : rule[measure.column],
    (cell, rule) => cell.textContent = written(measure, rule[measure.column]),
    {type: measure.lucky ? "lucky" : "num", orderSequence: measure.column === "p_value" ? ["asc", "desc"] : ["desc", "asc"]},
  );
  table = new DataTable("#rules", {
    data: rules,
    columns: [
      column("Pick", "pick", () => "", fillPick, {orderable: false, visible: settings.hideable}),
      column(`X ${settings.arrow.replace("<", "&lt;")} Y`, "rule text", ruleText, fillRule),
      column("Group", "group text", rule => rule.group ?? "", (cell, rule) => cell.textContent = rule.group, {visible: has("group")}),
      // A classic rule has more ratios to show, and its other three cells matter less.
      ...MEASURES.filter(measure => !measure.cell || measure.column === "n_both" || settings.kind !== "classic").map(numbers),
    ],
    order: [], orderDescReverse: false, orderClasses: false, autoWidth: false, pageLength: 100,
    layout: {topStart: null, topEnd: null, bottomStart: thin, bottomEnd: {paging: {buttons: 5, firstLast: false}}},
    language: {zeroRecords: "No rule matches. Loosen a filter, or press Clear.", paginate: {previous: "Previous", next: "Next"}},
    createdRow: setUpRow,
  });
  table.on("draw", () => {
    $(".dt-layout-table").scrollTop = 0;
    markRows();
  });

  thin.querySelector("span").textContent = `Rules on fewer than ${FEW} baskets are grey, and come last when sorted by a ratio`;
  thin.hidden = !rules.some(isThin);
  thinLast.onchange = refresh;
}

function fillPick(cell, rule) {
  const box = add(cell, "input", "", {type: "checkbox", tabindex: -1, "aria-label": `Pick ${ruleText(rule)}`});
  box.onchange = () => togglePick(rule);
}

function fillRule(cell, rule) {
  const line = add(cell, "div", "", {class: "names"});
  for (const side of [rule.x, rule.y]) {
    if (side === rule.y) add(line, "b", ` ${settings.arrow} `);
    line.append(side.map(item => item.quotedLabel).join(", "));
  }
  if (labelled) add(cell, "div", ruleText(rule, "quotedId"), {class: "ids quiet"});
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
    if (settings.hideable) row.querySelector("input").checked = picked.has(shown[k]);
  });
}

function filterTable(test) {
  table.search.fixed("filters", (_, rule) => test(rule)).draw();
}

const matchingRules = () => table.rows({search: "applied"}).data().toArray();

// Which rules match: words, exact items, groups and limits on the numbers.
const LIMITS = [
  {column: "n_both", title: "Both ≥"},
  {column: "n_customers", title: "Customers ≥"},
  {column: "scd", title: "SCD ≥"},
  {column: "support", title: "Support % ≥", scale: 100},
  {column: "confidence", title: "Confidence % ≥", scale: 100},
  {column: "lift", title: "Lift ≥"},
  {column: "value", title: "Value ≥"},
  {column: "p_value", title: "p ≤", most: true},
  {column: "size", title: "Items ≤", most: true},
].filter(({column}) => column === "size" || MEASURES.some(measure => measure.column === column));
const fields = () => [$("#search"), ...LIMITS.map(limit => limit.input)];
let held = [];  // items that a rule must hold

function setUpFilters() {
  for (const limit of LIMITS) {
    limit.input = add(add($("#limits"), "label", limit.title), "input", "", {type: "number", step: "any", name: limit.column});
  }
  let typing;
  $("#filters").oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(refresh, rules.length > 5000 ? 200 : 0);
  };
  $("#filters").onsubmit = event => event.preventDefault();
  $("#filters").onreset = () => setTimeout(hold, 0, []);  // the fields empty after this event
}

function hold(chosenItems) {
  held = chosenItems;
  $("#held").replaceChildren();
  for (const item of held) {
    const chip = add($("#held"), "button", "", {type: "button", class: "chip", title: "Remove this filter"});
    write(chip, ["Holds ", ...itemsParts([item]), " ×"]);
    chip.onclick = () => hold(held.filter(other => other !== item));
  }
  refresh();
}

// The filters as they stand, as one test of a rule.
function currentFilter() {
  const tests = held.map(item => rule => rule.items.includes(item));
  for (const word of $("#search").value.normalize().toLowerCase().match(/\S+/g) ?? []) {
    const found = new Set(settings.items.filter(item => `${item.id} ${item.label}`.toLowerCase().includes(word)));
    tests.push(rule => rule.items.some(item => found.has(item)));
  }
  const within = new Set(chosenGroups());
  if (within.size) tests.push(rule => within.has(rule.group));
  for (const {column, input, most, scale = 1} of LIMITS.filter(limit => limit.input.value !== "")) {
    const bound = +(input.value / scale).toPrecision(15);  // so that 7 baskets of 1,000 meet 0.7%
    tests.push(rule => most ? rule[column] <= bound : rule[column] >= bound);
  }
  return rule => tests.every(test => test(rule));
}

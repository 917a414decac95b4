// The rules and their items, as report/html.py hands them over.
const settings = JSON.parse($("#settings").textContent);
const has = column => settings.columns.includes(column);
const labelled = has("antecedent_names");
const items = new Map(settings.items.map(item => [item.id, item]));
const groupCells = new Map(settings.groups);  // each group, and its text in a CSV file

const rules = JSON.parse($("#rows").textContent).map((row, place) => {
  const rule = {place};
  settings.stored.forEach((column, k) => rule[column] = row[k]);
  rule.conviction ??= Infinity;  // JSON has no infinity
  rule.x = rule.antecedent.map(id => items.get(id));
  rule.y = rule.consequent.map(id => items.get(id));
  rule.items = [...rule.x, ...rule.y];
  rule.size = rule.items.length;
  return rule;
});

// A rule on a handful of baskets can have any ratio by luck.
const FEW = Math.min(10, Math.ceil(settings.baskets / 10));
const restsOn = {
  negative: rule => Math.min(rule.n_antecedent_only, rule.n_consequent_only),
  apart: rule => rule.chance,
}[settings.kind] ?? (rule => rule.n_both);
const isThin = rule => restsOn(rule) < FEW;

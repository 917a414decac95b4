// The matching rules as a file, in the form that `--out rules.csv` has.
function csvField(rule, column) {
  const side = {antecedent_names: rule.x, consequent_names: rule.y}[column];
  const value = side ? side.map(item => item.label) : rule[column];
  const quoted = text => `"${text.replaceAll('"', '""')}"`;
  if (Array.isArray(value)) return quoted(JSON.stringify(value).replaceAll(";", "\\u003b"));  // a spreadsheet may split at ;
  if (column === "group" && value !== null) return quoted(groupCells.get(value));
  return value === Infinity ? "inf" : value;
}

function downloadRules() {
  const records = matching.map(rule => settings.columns.map(column => csvField(rule, column)));
  download("rules.csv", [settings.columns, ...records].map(fields => fields.join(",") + "\n").join(""));
}

function download(name, text) {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([text], {type: "application/octet-stream"}));
  link.click();
  setTimeout(URL.revokeObjectURL, 60_000, link.href);
}

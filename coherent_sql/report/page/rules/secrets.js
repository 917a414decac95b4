// Picked rules as a command or a policy for `hide`. Both use ids, since two items may share a label.
const picked = new Map();  // by `pickKey`. A secret is hidden in all groups, so a pick holds for them all.
const pickKey = rule => ruleText(rule, "quotedId", "=>");
const isPicked = rule => picked.has(pickKey(rule));

function setUpSecrets() {
  $("#pick").onchange = () => togglePick(chosen);
  $("#take").onclick = () => $("#secrets").showModal();
  $("#whole").onchange = drawSecrets;
  $("#save-policy").onclick = () => download("policy.toml", $("#policy").textContent);
  $("#unpick").onclick = () => pickOnly([]);
  for (const button of $$("[data-copy]")) button.onclick = () => {
    const box = $(`#${button.dataset.copy}`);
    getSelection().selectAllChildren(box);
    // Copying the selection itself would turn no-break spaces into blanks.
    document.oncopy = event => {
      event.clipboardData.setData("text/plain", box.textContent);
      event.preventDefault();
    };
    // Unlike navigator.clipboard, this also works when the page is served without HTTPS.
    $("#copied").textContent = document.execCommand("copy") ? "Copied." : "Selected: press Ctrl+C to copy.";
    document.oncopy = null;
  };
}

function togglePick(rule) {
  if (!picked.delete(pickKey(rule))) picked.set(pickKey(rule), rule);
  drawSecrets();
}

function pickOnly(keys) {
  const known = new Map(keys.length ? rules.map(rule => [pickKey(rule), rule]) : []);
  picked.clear();
  for (const key of keys.filter(key => known.has(key))) picked.set(key, known.get(key));
  drawSecrets();
}

function drawSecrets() {
  const asItemsets = $("#whole").checked;
  const distinct = parts => [...new Map([...picked.values()].map(parts).map(made => [plain(made), made])).values()];
  const ids = side => ["[", ...joined(side.map(item => [{name: tomlString(item.id)}]), ", "), "]"];
  const argument = rule => asItemsets
    ? [" --itemset ", ...shellWord(itemsParts(rule.items, "quotedId"))]
    : [" --rule ", ...shellWord(ruleParts(rule, "quotedId", "=>"))];
  const entry = rule => [
    "  ", ...asItemsets ? ids(rule.items) : ["[", ...ids(rule.x), ", ", ...ids(rule.y), "]"], ",",
    ...labelled ? ["  # ", ...eachName(ruleParts(rule), name => name.replace(CONTROLS, " "))] : [], "\n",
  ];
  const start = joined(settings.command.map(word => shellWord([{name: word}])), " ");
  for (const part of ["#command", "#policy", "#picked"]) $(part).replaceChildren();
  write($("#command"), [...start, ...distinct(argument).flat(), ` --out ${settings.release}`]);
  write($("#policy"), [`${asItemsets ? "itemsets" : "rules"} = [\n`, ...distinct(entry).flat(), "]\n"]);
  for (const rule of picked.values()) write(add($("#picked"), "li"), ruleParts(rule));
  $("#take").textContent = picked.size ? `Hide ${whole(picked.size)} picked…` : "Pick rules to hide";
  $("#take").disabled = !picked.size;
  $("#pick").checked = Boolean(chosen) && isPicked(chosen);
  $("#copied").textContent = "";
  markRows();
  saveAddress();
}

const CONTROLS = /[\x00-\x1f\x7f]/g;
const hex = (character, digits) => character.charCodeAt(0).toString(16).padStart(digits, "0");
const tomlString = text => `"${text.replace(/["\\]/g, "\\$&").replace(CONTROLS, control => `\\u${hex(control, 4)}`)}"`;

// A control character is spelt out, so that pasting it cannot drive the terminal.
function shellWord(parts) {
  if (/^[\w@%+:,./-]+$/.test(plain(parts))) return parts;
  const escaped = name => name.replaceAll("'", "'\\''").replace(CONTROLS, control => `'$'\\x${hex(control, 2)}''`);
  return ["'", ...eachName(parts, escaped), "'"];
}

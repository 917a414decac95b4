// Picked rules as arguments or a policy for `hide` and `verify`. Both use ids, since two items may share a label.
const picked = new Set();

function setUpSecrets() {
  $("#pick").onchange = () => togglePick(chosen);
  $("#take").onclick = () => $("#secrets").showModal();
  $("#whole").onchange = drawSecrets;
  $("#save-policy").onclick = () => download("policy.toml", $("#policy").value);
  $("#unpick").onclick = () => {
    picked.clear();
    drawSecrets();
  };
  for (const button of $$("[data-copy]")) button.onclick = () => {
    $(`#${button.dataset.copy}`).select();
    // Unlike navigator.clipboard, this also works when the page is served without HTTPS.
    $("#copied").textContent = document.execCommand("copy") ? "Copied." : "Selected: press Ctrl+C to copy.";
  };
  drawSecrets();
}

function togglePick(rule) {
  if (!picked.delete(rule)) picked.add(rule);
  drawSecrets();
}

function drawSecrets() {
  const asItemsets = $("#whole").checked, distinct = write => [...new Set([...picked].map(write))];
  const ids = side => `[${side.map(item => tomlString(item.id)).join(", ")}]`;
  const argument = rule => asItemsets
    ? `--itemset ${shellWord(rule.items.map(item => item.quotedId).join(", "))}`
    : `--rule ${shellWord(ruleText(rule, "quotedId", "=>"))}`;
  const entry = rule => {
    const comment = labelled ? `  # ${ruleText(rule).replace(CONTROLS, " ")}` : "";
    return `  ${asItemsets ? ids(rule.items) : `[${ids(rule.x)}, ${ids(rule.y)}]`},${comment}\n`;
  };
  $("#arguments").value = distinct(argument).join(" ");
  $("#policy").value = `${asItemsets ? "itemsets" : "rules"} = [\n${distinct(entry).join("")}]\n`;
  $("#picked").replaceChildren();
  for (const text of distinct(rule => ruleText(rule))) add($("#picked"), "li", text);
  $("#take").textContent = picked.size ? `Hide ${whole(picked.size)} picked…` : "Pick rules to hide";
  $("#take").disabled = !picked.size;
  $("#pick").checked = picked.has(chosen);
  $("#copied").textContent = "";
  markRows();
}

const CONTROLS = /[\x00-\x1f\x7f]/g;
const hex = (character, digits) => character.charCodeAt(0).toString(16).padStart(digits, "0");
const tomlString = text => `"${text.replace(/["\\]/g, "\\$&").replace(CONTROLS, control => `\\u${hex(control, 4)}`)}"`;

// A control character is spelt out, so that pasting it cannot drive the terminal.
const shellWord = text => `'${text.replaceAll("'", "'\\''").replace(CONTROLS, control => `'$'\\x${hex(control, 2)}''`)}'`;

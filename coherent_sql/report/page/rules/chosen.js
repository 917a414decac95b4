// The panel for the chosen rule: its items, its four cells and what its measures mean.
const TOGETHER = ["n_both", "n_neither"], ALONE = ["n_antecedent_only", "n_consequent_only"];
const AGREEING = {coherent: TOGETHER, link: TOGETHER, negative: ALONE, apart: ALONE, classic: ["n_both"]};

function drawChosen() {
  $("#chosen").classList.toggle("vacant", !chosen);
  if (!chosen) return;
  $("#sides").replaceChildren();
  for (const [title, side] of [["X", chosen.x], ["Y", chosen.y]]) {
    const line = add($("#sides"), "span");
    add(line, "b", title);
    for (const item of side) {
      const chip = write(add(line, "button", "", {class: "chip", title: "Show the rules that hold this item"}), [{name: item.label}]);
      if (item.label !== item.id) write(add(chip, "small", "", {class: "quiet"}), [" ", {name: item.id}]);
      chip.onclick = () => hold([item]);
    }
  }
  for (const cell of $$("[data-cell]")) {
    cell.textContent = whole(chosen[cell.dataset.cell]);
    cell.classList.toggle("agrees", AGREEING[settings.kind].includes(cell.dataset.cell));
  }
  $("#pick").checked = isPicked(chosen);
  $("#sentence").replaceChildren();
  write($("#sentence"), [...has("group") ? [...groupParts(chosen.group), ". "] : [], sentence(chosen)]);
  $("#measures").replaceChildren();
  for (const measure of MEASURES.filter(measure => !measure.cell)) {
    add(add($("#measures"), "dt", measure.title), "span", written(measure, chosen[measure.column]));
    add($("#measures"), "dd", measure.meaning, {class: "quiet"});
  }
}

function sentence(rule) {
  const x = rule.n_both + rule.n_antecedent_only, y = rule.n_both + rule.n_consequent_only;
  const n = x + rule.n_consequent_only + rule.n_neither;
  return [
    `Y is in ${whole(rule.n_both)} of the ${counted(x, "basket")} with X (${percent(rule.n_both / x)}),`,
    `and in ${percent(y / n)} of all ${whole(n)}. The shaded cells agree with the rule.`,
    isThin(rule) ? "So few baskets may be a coincidence." : "",
  ].join(" ").trim();
}

// Families, as `--families` has them: a rule joins the family of the first rule that shares an item with it,
// and founds one if no earlier rule does. Each family is a list of rules. "First" is in the order of the result,
// so sorting the table only puts the same families in the order of `someRules`.
function familiesOf(someRules) {
  const familyOf = new Map(), seen = new Map();  // by group, then item: the first rule that names it
  for (const rule of someRules.toSorted((a, b) => a.place - b.place)) {
    if (!seen.has(rule.group)) seen.set(rule.group, new Map());
    const firsts = seen.get(rule.group);
    const [first] = rule.items.flatMap(item => firsts.get(item) ?? []).sort((a, b) => a.place - b.place);
    familyOf.set(rule, familyOf.get(first) ?? []).get(rule).push(rule);
    for (const item of rule.items) if (!firsts.has(item)) firsts.set(item, rule);
  }
  return [...new Set(someRules.map(rule => familyOf.get(rule)))];
}

// The part of a family worth drawing: up to `most` items, from rules with at least `share` of its first rule's baskets.
// A link joins two items on opposite sides of a rule, and keeps the shortest such rule, then the one with most baskets.
function coreOf(family, {most, share}) {
  const members = [], links = new Map();
  let drawn = 0;
  for (const rule of family) {
    const fresh = rule.items.filter(item => !members.includes(item));
    if (drawn && fresh.length && (members.length + fresh.length > most || restsOn(rule) < share * restsOn(family[0]))) continue;
    members.push(...fresh);
    drawn++;
    for (const a of rule.x) for (const b of rule.y) {
      const ends = [members.indexOf(a), members.indexOf(b)].sort((i, j) => i - j), best = links.get(`${ends}`)?.rule;
      if (!best || (best.size - rule.size || restsOn(rule) - restsOn(best)) > 0) links.set(`${ends}`, {ends, rule});
    }
  }
  return {members, links: [...links.values()], drawn};
}

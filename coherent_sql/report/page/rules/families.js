// Families, as `--families` has them: a rule joins the family of the first rule that shares an item with it,
// and founds one if no earlier rule does. Each family is a list of rules.
function familiesOf(someRules) {
  const families = [], seen = new Map();  // by group, then item: the place and family of the first rule that names it
  someRules.forEach((rule, place) => {
    if (!seen.has(rule.group)) seen.set(rule.group, new Map());
    const firsts = seen.get(rule.group);
    const [first] = rule.items.flatMap(item => firsts.get(item) ?? []).sort((a, b) => a.place - b.place);
    const family = first?.family ?? [];
    if (!first) families.push(family);
    family.push(rule);
    for (const item of rule.items) if (!firsts.has(item)) firsts.set(item, {place, family});
  });
  return families;
}

// The part of a family worth drawing: up to `most` items, from rules with at least `share` of its first rule's baskets.
// A link joins two items on opposite sides of a rule, and keeps the one with most baskets, then fewest items.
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
      if (!best || (restsOn(rule) - restsOn(best) || best.size - rule.size) > 0) links.set(`${ends}`, {ends, rule});
    }
  }
  return {members, links: [...links.values()], drawn};
}

// Text with users' names in it, as a list of parts: a string is the page's own text, and {name} is a user's.
// Each name is drawn in isolation, or else two right-to-left names would change sides.
const joined = (lists, separator) => lists.flatMap((parts, k) => k ? [separator, ...parts] : parts);
const plain = parts => parts.map(part => part.name ?? part).join("");
const eachName = (parts, change) => parts.map(part => part.name === undefined ? part : {name: change(part.name)});
// For a tooltip, which holds no elements. The right-to-left scripts start at U+0590.
const isolated = parts => plain(eachName(parts, name => /[^\0-\u058f]/.test(name) ? `\u2068${name}\u2069` : name));

function write(parent, parts) {
  for (const part of parts) {
    if (part.name === undefined) parent.append(part);
    else add(parent, "bdi", part.name);
  }
  return parent;
}

// Items and rules as the commands read them: `spelling` is "quotedId" or "quotedLabel".
const itemsParts = (some, spelling = "quotedLabel") => joined(some.map(item => [{name: item[spelling]}]), ", ");
const ruleParts = (rule, spelling, arrow = settings.arrow) => joined([rule.x, rule.y].map(side => itemsParts(side, spelling)), ` ${arrow} `);
const ruleText = (...how) => plain(ruleParts(...how));
const groupName = group => group || "(no value)";
const groupParts = group => [{name: settings.by}, ": ", {name: groupName(group)}];

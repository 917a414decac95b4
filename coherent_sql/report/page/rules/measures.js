// Each column of numbers: its title, how it is written and what it means. `phone` ones stay on a narrow screen.
// `symmetric` ones are the same whichever side is X.
const Y = settings.kind === "negative" ? "not Y" : "Y";
const SCD = settings.kind === "negative" ? "min(X only, Y only) − max(both, neither)" : "min(both, neither) − max(X only, Y only)";
const POSITIVE = settings.kind !== "negative";
const MEASURES = [
  {column: "n_both", title: "Both", write: whole, cell: true, phone: true, symmetric: true, meaning: "Baskets with X and Y."},
  {column: "chance", title: "Chance", write: ratio, phone: true, symmetric: true,
    meaning: "The baskets that X and Y would share by chance, given how long their baskets are."},
  {column: "n_antecedent_only", title: "X only", write: whole, cell: true, meaning: "Baskets with X but not all of Y."},
  {column: "n_consequent_only", title: "Y only", write: whole, cell: true, meaning: "Baskets with Y but not all of X."},
  {column: "n_neither", title: "Neither", write: whole, cell: true, meaning: "Baskets with neither all of X nor all of Y."},
  {column: "n_customers", title: "Customers", write: whole, symmetric: POSITIVE,
    meaning: `The different customers who have a basket with X and ${Y}.`},
  {column: "closeness", title: "Closeness", write: ratio, phone: true, symmetric: true,
    meaning: "min(both, neither) / max(X only, Y only). The pair would be coherent above 1."},
  {column: "scd", title: "SCD", write: whole, phone: !has("closeness"), symmetric: true, unused: settings.kind === "classic" || has("chance"),
    meaning: `The fewest new baskets that break the rule: ${SCD}. It holds above 0.`},
  {column: "value", title: "Value", write: whole, symmetric: true, meaning: "The money in the whole baskets that hold X and Y."},
  {column: "item_value", title: "Item value", write: whole, symmetric: true, meaning: "The money in the lines of X and Y alone, in those baskets."},
  {column: "support", title: "Support", write: percent, phone: settings.kind === "classic", symmetric: POSITIVE,
    meaning: `The share of all baskets with X and ${Y}.`},
  {column: "confidence", title: "Confidence", write: percent, phone: true, lucky: true,
    meaning: `Of the baskets with X, the share with ${Y}.`},
  {column: "lift", title: "Lift", write: ratio, phone: true, lucky: true, symmetric: POSITIVE,
    meaning: `How many times as often X and ${Y} meet as they would by chance. 1 means no link.`},
  {column: "leverage", title: "Leverage", write: percent, unused: settings.kind !== "classic",
    meaning: "Support less the support that chance would give."},
  {column: "conviction", title: "Conviction", write: ratio, lucky: true, unused: settings.kind !== "classic",
    meaning: "How many times as often the rule would fail by chance as it does. ∞ means that it never fails."},
  {column: "jaccard", title: "Jaccard", write: ratio, lucky: true, meaning: `Of the baskets with X or ${Y}, the share with both.`},
  {column: "phi", title: "Phi", write: ratio, lucky: true, symmetric: true, meaning: `The correlation of X and ${Y}, from −1 to 1.`},
  {column: "p_value", title: "p", write: value => value < 0.001 ? value.toExponential(1) : ratio(value),
    meaning: "The chance of so strong a link between unrelated sides (Fisher's test), not corrected for the search."},
].filter(measure => has(measure.column) && !measure.unused);

const written = (measure, value) => value === null ? "" : measure.write(value);

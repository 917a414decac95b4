// Helpers for the other scripts. Users' text enters the page only as textContent or an attribute's value.
const $ = selector => document.querySelector(selector);
const $$ = selector => [...document.querySelectorAll(selector)];

function add(parent, tag, text = "", attributes = {}) {
  const namespace = tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI;
  const element = parent.appendChild(document.createElementNS(namespace, tag));
  element.textContent = text;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

const whole = new Intl.NumberFormat("en", {maximumFractionDigits: 0}).format;
const ratio = value => Math.abs(value) >= 100 ? whole(value) : value.toPrecision(3);
const percent = value => value >= 0.9995 && value < 1 ? ">99.9%" : `${+(100 * value).toPrecision(3)}%`;
const counted = (n, noun, plural = noun + "s") => `${whole(n)} ${n === 1 ? noun : plural}`;

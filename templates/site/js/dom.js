const WORDS = SITE.words;
const LOCALE_ROOT = new URL("../../", document.currentScript.src);
const SITE_ROOT = new URL(SITE.locale === SITE.prefixes[0][0] ? "./" : "../", LOCALE_ROOT);
const ENTRIES_ROOT = new URL("./" + SITE.folder, LOCALE_ROOT);

/** Children are nodes or text, never markup. */
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

/** The event's handler, but not while an input method is composing: its keys choose among candidates. */
function onKey(target, handler) {
  target.addEventListener("keydown", (event) => {
    if (!event.isComposing && event.keyCode !== 229) handler(event);
  });
}

/** Up and down move between a text box and the links below it. */
function walkWithArrows(input, results) {
  const step = (event) => {
    const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!direction) return;
    const stops = [input, ...results.querySelectorAll("a, button")];
    stops[stops.indexOf(document.activeElement) + direction]?.focus();
    event.preventDefault();
  };
  onKey(input, step);
  onKey(results, step);
}

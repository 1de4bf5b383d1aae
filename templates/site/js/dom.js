const WORDS = SITE.words;
const LOCALE_ROOT = new URL("../../", document.currentScript.src);
const SITE_ROOT = new URL(SITE.locale === SITE.prefixes[0][0] ? "./" : "../", LOCALE_ROOT);
const ENTRIES_ROOT = new URL("./" + SITE.folder, LOCALE_ROOT);

const say = (key, values) => WORDS[key].replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);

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

// A browser takes seconds to lay out a long log, so a box shows its start and stands for the whole until it is edited.
const MOST_SHOWN = 20_000;
const wholeTexts = new WeakMap();

function fillBox(box, whole) {
  box.value = whole.length > MOST_SHOWN ? whole.slice(0, MOST_SHOWN) + "…" : whole;
  wholeTexts.set(box, { shown: box.value, whole });
  box.focus();
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

function textIn(box) {
  const { shown, whole } = wholeTexts.get(box) ?? {};
  return box.value === shown ? whole : box.value;
}

/** A pasted text that is long, or that `isWanted`, fills `target` instead. */
function divertPaste(box, target, isWanted) {
  box.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text");
    if (text.length <= MOST_SHOWN && !isWanted?.(text)) return;
    event.preventDefault();
    box.value = "";
    fillBox(target, text);
  });
}

/** Up and down move between a text box and the links below it, and typing goes on in the box. */
function walkWithArrows(input, results) {
  const step = (event) => {
    const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!direction) return;
    const stops = [input, ...results.querySelectorAll("a, button")];
    stops[stops.indexOf(document.activeElement) + direction]?.focus();
    event.preventDefault();
  };
  onKey(input, step);
  onKey(results, (event) => {
    if (!/^(\S|Backspace)$/u.test(event.key) || event.ctrlKey || event.metaKey || event.altKey) return step(event);
    event.stopPropagation(); // or the theme takes `n` for the next page
    input.focus();
  });
}

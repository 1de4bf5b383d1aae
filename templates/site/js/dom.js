// The site's settings, and helpers for elements and text boxes. All scripts of this folder are joined into one scope.

const WORDS = SITE.words;
const LOCALE_ROOT = new URL("../../", document.currentScript.src);
const SITE_ROOT = new URL(SITE.locale === SITE.prefixes[0][0] ? "./" : "../", LOCALE_ROOT);
const ENTRIES_ROOT = new URL("./" + SITE.folder, LOCALE_ROOT);

/** Return one of the site's strings, with its placeholders filled. */
const say = (key, values) => WORDS[key].replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);

/** Drop a list's repeated and empty values. */
const unique = (values) => [...new Set(values)].filter(Boolean);

/** Create an element. A child that is a string becomes text, and is never read as HTML. */
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

/** Call `handler` for each key press, except while an input method is composing and uses the keys itself. */
function onKey(target, handler) {
  target.addEventListener("keydown", (event) => {
    if (!event.isComposing && event.keyCode !== 229) handler(event);
  });
}

// A browser takes seconds to lay out a long log, so a box shows only its end. The whole is searched until the box is edited.
const MOST_SHOWN = 20_000;
const wholeTexts = new WeakMap();

function fillBox(box, whole) {
  box.value = whole.length > MOST_SHOWN ? "…" + whole.slice(-MOST_SHOWN) : whole;
  wholeTexts.set(box, { shown: box.value, whole });
  box.focus();
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

/** Return the text of a box, including the part that `fillBox` did not show. */
function textIn(box) {
  const { shown, whole } = wholeTexts.get(box) ?? {};
  return box.value === shown ? whole : box.value;
}

/** Send a log that is pasted into `box` to `target` whole. A one-line box would join its lines. */
function divertPaste(box, target) {
  box.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text");
    if (text.length <= MOST_SHOWN && (box.matches("textarea") || !looksPasted(text))) return;
    event.preventDefault();
    box.value = "";
    fillBox(target, text);
  });
}

/** Let the arrow keys move between a text box and the links below it. Typing on a link goes on in the box. */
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
    event.stopPropagation(); // Otherwise the theme takes `n` as its shortcut to the next page.
    input.focus();
  });
}

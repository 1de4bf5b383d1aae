// The forms in which texts are compared.

const SEPARATORS = /[^\p{L}\p{N}\p{M}]+/gu;
const CJK = "\\u3005\\u3040-\\u30ff\\u3400-\\u9fff";
const LETTER = `(?![${CJK}])[\\p{L}\\p{N}\\p{M}]`;
const WORD = new RegExp(`[${CJK}]+|${LETTER}(?:[!-/:-@[-\`]{0,3}${LETTER})*`, "gu");
const SPACE_BESIDE_CJK = new RegExp(` (?=[${CJK}])|(?<=[${CJK}]) `, "g");

/** As it was typed, but for width and letter case. */
const asTyped = (text) => text.normalize("NFKC").toLowerCase();

/** Also without punctuation, accents, the kind of kana, and long vowels after a word's second kana. */
function fold(text) {
  const plain = asTyped(text).replace(SEPARATORS, " ").replace(/ie[sd]\b/g, "y").trim();
  if (!/[^\0-\x7f]/.test(plain)) return plain;
  return plain
    .replace(/[À-ỿ]+/g, (letters) => letters.normalize("NFD").replace(/[\u0300-\u036f]/g, "").normalize())
    .replace(/(?<=[ァ-ヶー]{2}|[ぁ-ゖー]{2})ー/g, "")
    .replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60))
    .replace(SPACE_BESIDE_CJK, "");
}

/** Only letters and digits, so that `MSG10053` is `[MSG-10053]`. */
const squeeze = (text) => fold(text).replaceAll(" ", "");

const bothForms = (text) => ({ typed: asTyped(text), folded: fold(text) });

/** Words end at spaces and where Japanese begins or ends. Punctuation counts only inside one, or where there is none. */
function wordsOf(text) {
  const typed = asTyped(text).trim();
  return [...new Set(typed.match(WORD) ?? (typed ? [typed] : []))];
}

/** A word is found as a substring, so without its English ending it finds its other forms too. */
const wordForms = (typed) => ({ typed, folded: fold(typed).replace(/(?<=[a-z]{3})(ing|e?s|ed)$/, "") || typed });

/** Unlike `decodeURIComponent`, it never throws. */
const percentDecoded = (text) => text.replace(/(?:%[\da-f]{2})+/gi, (run) => new URLSearchParams(`=${run}`).get(""));

/** The text, then the text with each further level of escapes undone: a log adds one for each string that it nests. */
function unescapings(text) {
  const levels = [text];
  for (let next; levels.length < 4 && (next = unescaped(levels.at(-1))) !== levels.at(-1); ) levels.push(next);
  return levels;
}

function unescaped(text) {
  return (
    text
      .replace(/(?:\\x[\da-f]{2})+|\\(?:u([\da-f]{4})|[nrt]|(["'\\/]))/gi, (escape, unit, itself) => {
        if (unit) return String.fromCharCode(parseInt(unit, 16));
        return itself ?? (escape.length > 2 ? percentDecoded(escape.replace(/\\x/gi, "%")) : " ");
      })
      // A URI has escapes of its own, but not of a slash or a quote.
      .replace(/(?<!\S)\S*?%2[2f]\S*/gi, percentDecoded)
      // A terminal's colours.
      .replace(/\x1b\[[\d;]*m/g, "")
  );
}

// Normalising texts for comparison, so that a search ignores differences such as width, case and punctuation.

const SEPARATORS = /[^\p{L}\p{N}\p{M}]+/gu;
const CJK = "\\u3005\\u3040-\\u30ff\\u3400-\\u9fff";
const CJK_LETTER = new RegExp(`[${CJK}]`, "g");
const OPTIONAL_MARKS = /[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670]/g; // These are Latin, Hebrew and Arabic.
const LIGATURES = { æ: "ae", œ: "oe", ß: "ss" };
const LETTER = `(?![${CJK}])[\\p{L}\\p{N}\\p{M}]`;
const WORD = new RegExp(`[${CJK}]+|${LETTER}(?:[!-/:-@[-\`]{0,3}${LETTER})*`, "gu");
const SPACE_BESIDE_CJK = new RegExp(` (?=[${CJK}])|(?<=[${CJK}]) `, "g");

/** Normalise only the width, the letter case and the script of digits. */
const asTyped = (text) => text.normalize("NFKC").toLowerCase().replace(/[^\P{Nd}0-9]/gu, digitValue);

/** Return the value of a digit of any script. Unicode keeps each script's ten in a row, from zero. */
function digitValue(digit) {
  const before = String.fromCodePoint(digit.codePointAt(0) - 1);
  return /\p{Nd}/u.test(before) ? (digitValue(before) + 1) % 10 : 0;
}

/** Also drop punctuation, accents, vowel marks and long vowels after a word's second kana, part ligatures, and use hiragana. */
function fold(text) {
  const plain = asTyped(text).replace(SEPARATORS, " ").replace(/ie[sd]\b/g, "y").trim();
  if (!/[^\0-\x7f]/.test(plain)) return plain;
  return plain
    .replace(/[À-ỿ]+/g, (letters) => letters.normalize("NFD").replace(OPTIONAL_MARKS, "").normalize())
    .replace(/[æœß]/g, (ligature) => LIGATURES[ligature])
    .replace(/(?<=[ァ-ヶー]{2}|[ぁ-ゖー]{2})ー/g, "")
    .replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60))
    .replace(SPACE_BESIDE_CJK, "");
}

/** Reduce a text to its letters and digits, so that `MSG10053` equals `[MSG-10053]`. */
const squeeze = (text) => fold(text).replaceAll(" ", "");

const bothForms = (text) => ({ typed: asTyped(text), folded: fold(text) });

/** Split a text at spaces and where Japanese begins or ends. Punctuation stays only inside a word, or if there is no word. */
function wordsOf(text) {
  const typed = asTyped(text).trim();
  return unique(typed.match(WORD) ?? [typed]);
}

/** Return a word as typed and as folded. The folded form has no English ending, so it finds the word's other forms too. */
const wordForms = (typed) => ({ typed, folded: fold(typed).replace(/(?<=[a-z]{3})(ing|e?s|ed)$/, "") || typed });

/** Decode percent escapes. Unlike `decodeURIComponent`, this never throws. */
const percentDecoded = (text) => text.replace(/(?:%[\da-f]{2})+/gi, (run) => new URLSearchParams(`=${run}`).get(""));

/** List the text, then the text with each further level of escapes undone. A log adds a level for each string that it nests. */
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
      // A word is decoded only if it has an escaped slash or quote, because a plain URI has other escapes of its own.
      .replace(/(?<!\S)\S*?%2[2f]\S*/gi, percentDecoded)
      // This removes a terminal's colour codes.
      .replace(/\x1b\[[\d;]*m/g, "")
  );
}

"""Names in messages: finding the ones that someone may have meant, and listing them."""

from collections.abc import Collection, Iterable

_LEAST_LIKENESS = 65  # This is out of 100.
MOST_SEARCHES = 200


def nearest(word: str, choices: Collection[str], *, limit: int = 3) -> list[str]:
    """Return the choices that are most like `word`, the best first. Letter case does not count."""
    from rapidfuzz import fuzz, process  # Most runs have no misspelt name.

    matches = process.extract_iter(
        word[:200], iter(choices), scorer=fuzz.ratio, processor=str.casefold, score_cutoff=_LEAST_LIKENESS
    )
    return [choice for _, choice in sorted((-score, choice) for choice, score, _ in matches)[:limit]]


def did_you_mean(word: str, choices: Collection[str], otherwise: str) -> str:
    """Return a hint that names the nearest choice, or `otherwise` if none is near."""
    matches = nearest(word, choices, limit=1)
    return f"did you mean `{matches[0]}`?" if matches else otherwise


class NameSearch:
    """Searches many names for a rule that may ask once for every entry.

    Each search reads all the names, so only the first `MOST_SEARCHES` are made. Later ones find nothing.
    """

    def __init__(self, names: Collection[str]) -> None:
        self._names = names
        self._searches = 0

    def choices(self) -> Collection[str]:
        """Return the names for one search, or none once the searches are used up."""
        self._searches += 1
        return self._names if self._searches <= MOST_SEARCHES else ()


def listed(names: Iterable[object], *, most: int | None = None) -> str:
    """Write names in backticks, with commas between them. Beyond `most`, they are only counted."""
    names = list(names)
    hidden = len(names) - len(names[:most])
    return ", ".join(f"`{name}`" for name in names[:most]) + (f" and {hidden:,} more" if hidden else "")

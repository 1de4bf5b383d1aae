"""Near misses, for "did you mean" hints."""

from collections.abc import Iterable


def nearest(word: str, choices: Iterable[str], *, limit: int = 3) -> list[str]:
    # Imported late: a clean run never needs it.
    from rapidfuzz import fuzz, process

    matches = process.extract(
        word[:200], sorted(choices), scorer=fuzz.ratio, processor=str.casefold, limit=limit, score_cutoff=65
    )
    return [choice for choice, _, _ in matches]


def did_you_mean(word: str, choices: Iterable[str], otherwise: str) -> str:
    matches = nearest(word, choices, limit=1)
    return f"did you mean `{matches[0]}`?" if matches else otherwise


def listed(names: Iterable[object]) -> str:
    return ", ".join(f"`{name}`" for name in names)

"""Near misses, for "did you mean" hints. A look-up costs the same however many choices there are."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from difflib import SequenceMatcher
from functools import cached_property, lru_cache

_LEAST_LIKENESS = 0.65
_FEW_CHOICES = 40  # which need no index
_FRAGMENT = 4
_MOST_VOTES = 1_000
_SHORTLIST = 8


def nearest(word: str, choices: Collection[str], *, limit: int = 3) -> list[str]:
    """Best first. Pass the same collection each time: it is indexed again only if its size changes."""
    word = word[:200].casefold()
    matcher = SequenceMatcher(b=word, autojunk=False)
    ranked = []
    for choice in choices if len(choices) <= _FEW_CHOICES else _kept(_Index(choices)).shortlist(word):
        matcher.set_seq1(choice.casefold())
        if matcher.quick_ratio() >= _LEAST_LIKENESS and (likeness := matcher.ratio()) >= _LEAST_LIKENESS:
            ranked.append((-likeness, choice))
    return [choice for _, choice in sorted(ranked)[:limit]]


def did_you_mean(word: str, choices: Collection[str], otherwise: str) -> str:
    matches = nearest(word, choices, limit=1)
    return f"did you mean `{matches[0]}`?" if matches else otherwise


def listed(names: Iterable[object], *, most: int | None = None) -> str:
    names = list(names)
    hidden = len(names) - len(names[:most])
    return ", ".join(f"`{name}`" for name in names[:most]) + (f" and {hidden:,} more" if hidden else "")


class _Index:
    """Choices by their short runs of characters. Indexes of one collection at one size are equal."""

    def __init__(self, choices: Collection[str]) -> None:
        self._choices = choices  # held, so that no other object can take its id
        self._identity = (id(choices), len(choices))

    def __hash__(self) -> int:
        return hash(self._identity)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Index) and self._identity == other._identity

    @cached_property
    def _holders(self) -> dict[str, list[str]]:
        holders = defaultdict(list)
        for choice in sorted(self._choices):
            for fragment in _fragments(choice.casefold()):
                holders[fragment].append(choice)
        return holders

    def shortlist(self, word: str) -> list[str]:
        """The choices that share most of the word's rarest fragments."""
        votes: Counter[str] = Counter()
        left = _MOST_VOTES
        for holders in sorted((self._holders.get(fragment, []) for fragment in _fragments(word)), key=len):
            votes.update(voters := holders[:left])
            left -= len(voters)
        leaders = sorted(votes, key=votes.__getitem__, reverse=True)[: _SHORTLIST * 3]
        fragments = set(_fragments(word))
        return sorted(leaders, key=lambda each: len(fragments ^ set(_fragments(each.casefold()))))[
            :_SHORTLIST
        ]


@lru_cache(maxsize=64)
def _kept(index: _Index) -> _Index:
    """The first equal index, which has done its work already."""
    return index


def _fragments(text: str) -> list[str]:
    padded = text.center(len(text) + 2 * (_FRAGMENT - 1))
    return list(
        dict.fromkeys(padded[start : start + _FRAGMENT] for start in range(len(padded) - _FRAGMENT + 1))
    )

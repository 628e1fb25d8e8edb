"""Today's words for those of older English Bibles, which the training text hardly has."""

from collections.abc import Container

_PAIRS = """
    thou:you thee:you ye:you thy:your thine:your thyself:yourself hath:has hast:have hadst:had
    doth:does doeth:does dost:do doest:do didst:did shalt:shall canst:can couldst:could
    wouldst:would wouldest:would shouldst:should shouldest:should mayest:may mightest:might
    wast:were wert:were saith:says spake:spoke sware:swore begat:fathered unto:to
    brethren:brothers shew:show shewed:showed shewn:shown shewing:showing sheweth:shows
    verily:truly yea:yes nay:no whosoever:whoever whoso:whoever whatsoever:whatever
    wherefore:therefore hither:here thither:there whither:where whence:where thence:there
"""
_MODERN = dict(pair.split(":") for pair in _PAIRS.split())
_WITH_THOU = {"art": "are", "wilt": "will"}
_VOWELS = "aeiou"


def modern(form: str, known: Container[str], *, with_thou: bool = False) -> str:
    """`knoweth` gives `knows`. Only a segment with `thou` has verbs such as `art` and `knowest`."""
    word = form.lower()
    found = _MODERN.get(word) or (_WITH_THOU.get(word) if with_thou else None)
    if not found and word.endswith(("eth", "est") if with_thou else "eth") and word not in known:
        verb = _verb(word[:-3], known)
        if word.endswith("est"):
            found = verb
        elif verb or (form.islower() and len(word) > 5 and not word.endswith("tieth")):
            found = _third_person(verb or word[:-3])
    if not found:
        return form
    return found.capitalize() if form[0].isupper() else found


def _verb(stem: str, known: Container[str]) -> str | None:
    """The known verb that loses its `e`, doubles its last letter or turns `y` to `i` to give it."""
    if len(stem) < 2:
        return None
    candidates = [stem + "e", stem]
    if stem[-1] == stem[-2]:
        candidates.append(stem[:-1])
    if stem[-1] == "i":
        candidates.append(stem[:-1] + "y")
    inflected = any(stem + ending in known for ending in ("ing", "ed", "eing", "es", "s"))
    return next((verb for verb in candidates if verb in known), None) if inflected else None


def _third_person(verb: str) -> str:
    if verb.endswith("y") and verb[-2] not in _VOWELS:
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "z", "o", "i", "v", "c")) else "s")

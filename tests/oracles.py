"""Slow, literal readings of the definitions. They share no code with the package."""

import math
from collections import Counter
from itertools import combinations, pairwise, permutations, product
from statistics import fmean

from typoscope.core.tags import TAGS

SYMBOLS = (*TAGS, "#")


def ordering_features(order):
    """The features that an order of symbols fires, each as often as it fires."""
    head = next(place for place, symbol in enumerate(order) if symbol.startswith("@"))
    fired = Counter()
    for spelt in (order, *zip(*(symbol.split("&") for symbol in order), strict=True)):
        fired.update(f"BI_{a}_{b}" for a, b in pairwise(["BOS", *spelt, "EOS"]))
        for (i, a), (j, b) in combinations(enumerate(spelt), 2):
            fired[f"PRE_{a}_{b}"] += 1
            if head not in (i, j):
                fired[f"{'BFR' if j < head else 'AFT' if i > head else 'BTW'}_{a}_{b}"] += 1
    longest = min(len(order), 5)
    padded = ["BOS"] * (longest - 1) + list(order) + ["EOS"] * (longest - 1)
    for end, size in product(range(longest, len(padded) + 1), range(3, longest + 1)):
        fired["_".join(["HI", *padded[end - size : end]])] += 1
    return fired


def ordering_score(order, weights):
    return sum(weights.get(name, 0) * times for name, times in ordering_features(order).items())


def order_probabilities(symbols, weights):
    """The probability of every permutation of the items, as a tuple of their indices."""
    orders = list(permutations(range(len(symbols))))
    scores = [ordering_score([symbols[item] for item in order], weights) for order in orders]
    top = max(scores)
    masses = [math.exp(score - top) for score in scores]
    total = sum(masses)
    return {order: mass / total for order, mass in zip(orders, masses, strict=True)}


def has_crossing_arcs(sentence):
    arcs = [sorted((word, head)) for word, (_, head, _) in enumerate(sentence, start=1) if head]
    return any(a < c < b < d for (a, b), (c, d) in permutations(arcs, 2))


def windows(sentences, width, truncated):
    """Each token's tag and window (§6.3). A negative width reads the corpus in reverse."""
    for sentence in sentences:
        tags = ["#", *(sentence if width > 0 else reversed(sentence)), "#"]
        for j, anchor in enumerate(tags):
            window = (tags[j + 1 :] + ["#"] * abs(width))[: abs(width)]
            if truncated:
                stops = [place for place, tag in enumerate(window) if tag in ("#", anchor)]
                window = window[: stops[0]] if stops else window
            yield anchor, window


def prevalences(sentences, width, truncated, at_least):
    """Each token's tag with g(t | j) for every t. `at_least` is b, or 0 for the fraction."""
    for anchor, window in windows(sentences, width, truncated):
        copies = Counter(window)
        if at_least:
            yield anchor, {t: float(copies[t] >= at_least) for t in SYMBOLS}
        elif window:  # Footnote 7: undefined values are omitted.
            yield anchor, {t: copies[t] / len(window) for t in SYMBOLS}


def smoothed_means(sentences, width, truncated, at_least, smoothing):
    """π_t and π_{t|s}: equations 8 and 9 with footnote 6."""
    tokens = list(prevalences(sentences, width, truncated, at_least))
    overall = fmean([g[t] for _, g in tokens for t in SYMBOLS] or [0])
    marginal = {
        t: (sum(g[t] for _, g in tokens) + smoothing * overall) / (len(tokens) + smoothing)
        for t in SYMBOLS
    }
    conditional = {}
    for s in SYMBOLS:
        near = [g for anchor, g in tokens if anchor == s]
        for t in SYMBOLS:
            total = sum(g[t] for g in near) + smoothing * marginal[t]
            conditional[s, t] = total / (len(near) + smoothing)
    return marginal, conditional


def hand_features(sentences, settings):
    def ratio(x, y):
        return min(x / y, 1) if y else 1

    cells, features = list(product(SYMBOLS, SYMBOLS)), []
    for length, width, truncated, at_least in product(
        settings.lengths,
        (1, 3, 8, 100),
        (False, True)[: 1 + settings.truncated],
        (0, 1, 2) if settings.thresholds else (0,),
    ):
        kept = [sentence for sentence in sentences if len(sentence) <= length]
        means = {
            w: smoothed_means(kept, w, truncated, at_least, settings.smoothing)
            for w in (width, -width)
        }
        for w, (marginal, conditional) in means.items():
            classes = {
                "prevalence": [marginal[t] for t in SYMBOLS],
                "conditional": [conditional[cell] for cell in cells],
                "joint": [conditional[s, t] * marginal[s] for s, t in cells],
                "pmi": [ratio(conditional[s, t], marginal[t]) for s, t in cells]
                + [ratio(marginal[t], conditional[s, t]) for s, t in cells],
                "asymmetry": [ratio(conditional[cell], means[-w][1][cell]) for cell in cells],
            }
            features += [x for name, xs in classes.items() if name in settings.classes for x in xs]
    return features

"""A profile of one language that can be cited."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

import typoscope
from typoscope.core.errors import TyposcopeError
from typoscope.datasets.catalogue import CATALOGUE
from typoscope.formats.model_files import WEIGHTS
from typoscope.formats.outputs import OutputFile, noting_inputs
from typoscope.formats.storage import Address, Location
from typoscope.formats.tagged.objects import CorpusObject
from typoscope.imputation import cache
from typoscope.imputation.impute import impute
from typoscope.imputation.results import Imputation
from typoscope.prediction.atlas.table import SHIPPED_ATLAS
from typoscope.prediction.predict import one_prediction
from typoscope.prediction.results import Prediction
from typoscope.profile.comparison import compare
from typoscope.profile.nearest import nearest_languages
from typoscope.profile.results import IMPUTED, Profile, Statement
from typoscope.profile.text import TextShown


@noting_inputs()
def describe(
    language: str,
    *,
    corpus: "Address | CorpusObject | Prediction | None" = None,
    translation: "Address | Sequence[str] | None" = None,
    raw: bool = False,
    tag_map: "Address | Mapping[str, str] | None" = None,
    out: "Address | None" = None,
    data: "Address | None" = None,
) -> Profile:
    """Set what a language's text shows beside WALS, Grambank and imputed values.

    Args:
        language: An ISO 639 code, a Glottocode or a name. With a `corpus`, any new name too.
        corpus: The language's text, in any form that `predict` takes, or what `predict` returned
            for it. Without one, the atlas's text is used if there is one.
        translation: As for `predict`, the English of an untagged `corpus`.
        raw: As for `predict`, whether the `corpus` is plain text alone.
        tag_map: As for `predict`, a universal tag for each of the corpus's own word classes.
        out: A file for the profile as one HTML page.
        data: The folder of data sets. By default TYPOSCOPE_DATA, or else the user's cache.
    """
    if not isinstance(language, str):
        raise TyposcopeError('Give one language, by its code or name: describe("Faroese").')
    if corpus is None and (translation is not None or raw or tag_map is not None):
        raise TyposcopeError("--translation, --raw and --tag-map are about a text. Give --corpus.")
    page = None if out is None else OutputFile(Location.of(out), "a profile", _is_profile)
    if page:
        page.check()
    prediction = None
    if corpus is not None:
        prediction = one_prediction(corpus, translation=translation, raw=raw, tag_map=tag_map)
    # A text lets a language be new, but imputed values are to be a voice of their own.
    (wals,) = impute(language, corpus=prediction and replace(prediction, features={}), data=data)
    key = wals.glottocode or wals.iso639_3
    in_wals = _statements(wals) if key or wals.attested else {}
    in_grambank = _statements(impute(key, features="grambank", data=data)[0]) if key else {}
    text = TextShown.of(prediction) if prediction else TextShown.in_atlas(wals.iso639_3)
    versions = _versions(prediction)
    profile = Profile(
        *(wals.language, wals.iso639_3, wals.glottocode, wals.family),
        *(text.name, text.evidence, text.words),
        features=compare(text.features, in_wals, in_grambank),
        relations=text.relations,
        nearest=nearest_languages(key, data) if key else [],
        wals=list(in_wals.values()),
        grambank=list(in_grambank.values()),
        versions=versions,
        citation=_citation(wals, text, versions),
    )
    if page:
        from typoscope.profile.page import render_page

        page.write(render_page(profile))
    return profile


def _is_profile(content: bytes) -> bool:
    return b'<meta name="generator" content="typoscope describe">' in content[:1000]


def _statements(imputation: Imputation) -> dict[str, Statement]:
    """In the order of the features' numbers. A guess at what may not apply is left out."""
    statements = {
        key: Statement(key, found.name, found.value, found.source, references=found.references)
        for key, found in imputation.attested.items()
    } | {
        key: Statement(key, found.name, found.value, IMPUTED, found.probability)
        for key, found in imputation.predicted.items()
        if not found.conditional
    }
    return dict(sorted(statements.items(), key=lambda item: (len(item[0]), item[0])))


def _versions(prediction: Prediction | None) -> dict[str, str]:
    files = {"imputer": cache.SHIPPED / WEIGHTS, "atlas": SHIPPED_ATLAS}
    return {
        "typoscope": typoscope.__version__,
        **({"text model": prediction.model_version} if prediction else {}),
        **{name: hashlib.sha256(file.read()).hexdigest()[:8] for name, file in files.items()},
        **{name: CATALOGUE[name.lower()].version for name in ("WALS", "Grambank", "Glottolog")},
    }


def _citation(language: Imputation, text: TextShown, versions: dict[str, str]) -> str:
    code = f" ({key})" if (key := language.glottocode or language.iso639_3) else ""
    source = f", from {text.name} ({text.words:,} words)" if text.name else ""
    tool, *parts = (f"{name} {version}" for name, version in versions.items())
    return (
        f"Typological profile of {language.language}{code}{source}. Computed by {tool}, with "
        f"{', '.join(parts)}."
    )

"""The same two sentences of an invented language, in each format of glossed text."""

SIGMORPHON = r"""\t Kanaku mirodu tapena.
\m kana-ku miro=du ta-pena
\p n-sfx n=post pfx-v
\g dog-ERG house=LOC PST-sleep
\l The dog slept in the house.

\t Ñu sela.
\m ñu sela
\p pro v
\g 1SG go.up
\l I climb.
"""
TOOLBOX = r"""\_sh v3.0  400  Text

\id A story
\ref story.1
\tx Kanaku    mirodu
\mb kana -ku  miro  =du
\ge dog  -ERG house =LOC
\ps n    -sfx n     =post

\tx tapena.
\mb ta-  pena
\ge PST- sleep
\ps pfx- v

\fn El perro durmió en la casa.
\ft The dog slept in
the house.
\nt A note.

\ref story.2
\tx Ñu  sela.
\mb ñu  sela
\ge 1SG go.up
\ps pro v
\ft I climb.
"""
GRAMMAR = """Simple clauses

(1) a. Kanaku mirodu tapena.
       kana-ku  miro=du
       dog-ERG  house=LOC
       ta-pena
       PST-sleep
       \u2018The dog slept in
       the house.\u2019 (Story 3)
    b. Ñu sela.
       ñu   sela
       1SG  go.up
       I climb.
"""
EXAMPLES = """ID,Language_ID,Primary_Text,Analyzed_Word,Gloss,Translated_Text
1,a,Kanaku mirodu tapena.,kana-ku\tmiro=du\tta-pena,dog-ERG\thouse=LOC\tPST-sleep,\
The dog slept in the house.
2,a,Ñu sela.,ñu\\tsela,1SG\\tgo.up,I climb.
"""
CONLLU = """# text = Kanaku mirodu tapena.
# text_en = The dog slept in the house.
1 Kanaku _ _ _ _ _ _ _ Gloss=dog|MSeg=kana-ku|MGloss=dog-ERG
2-3 mirodu _ _ _ _ _ _ _ _
2 miro _ _ _ _ _ _ _ Gloss=house
3 du _ _ _ _ _ _ _ Gloss=LOC
4 tapena _ _ _ _ _ _ _ MSeg=ta-pena|MGloss=PST-sleep

# text = Ñu sela.
# text[eng] = I climb.
1 ñu _ _ _ _ _ _ _ Gloss=1SG
2 sela _ _ _ _ _ _ _ Gloss=go.up
"""
CONLLU = "\n".join(x if x[:1] == "#" else x.replace(" ", "\t") for x in CONLLU.split("\n"))

# Each sentence's text, translation and words; each word's form, and its morphemes' type, form,
# gloss and class.
SENTENCES = [
    ("Kanaku mirodu tapena.", "The dog slept in the house.", [
        ("Kanaku", [("stem", "kana", "dog", "n"), ("suffix", "-ku", "ERG", "sfx")]),
        ("mirodu", [("stem", "miro", "house", "n"), ("enclitic", "=du", "LOC", "post")]),
        ("tapena", [("prefix", "ta-", "PST", "pfx"), ("stem", "pena", "sleep", "v")]),
    ]),
    ("Ñu sela.", "I climb.", [
        ("Ñu", [("stem", "ñu", "1SG", "pro")]), ("sela", [("stem", "sela", "go.up", "v")]),
    ]),
]  # fmt: skip


def _flextext():
    def item(kind, text, language="en"):
        return f'<item type="{kind}" lang="{language}">{text}</item>'

    def morph(kind, form, gloss, word_class):
        glosses = item("gls", "otro", "es") + item("gls", gloss)
        bare = item("txt", form.strip("-="), "xx")
        return f'<morph type="{kind}">{bare}{glosses}{item("msa", word_class)}</morph>'

    phrases = "".join(
        f"<phrase>{item('txt', text, 'xx')}<words>"
        + "".join(
            f"<word>{item('txt', form, 'xx')}<morphemes>{''.join(morph(*m) for m in morphemes)}"
            "</morphemes></word>"
            for form, morphemes in words
        )
        + f"</words>{item('gls', translation)}</phrase>"
        for text, translation, words in SENTENCES
    )
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n<document version="2"><interlinear-text>'
        f"<paragraphs><paragraph><phrases>{phrases}</phrases></paragraph></paragraphs>"
        "</interlinear-text></document>"
    )


def eaf(text, translation, word, morpheme, gloss, word_class, *, timed_words=False):
    """With these names for its tiers. Each sentence has its own speaker, and the last is first."""
    slots, tiers = [], []
    for speaker, (written, english, words) in reversed(list(enumerate(SENTENCES))):
        rows = {name: [] for name in (text, translation, word, morpheme, gloss, word_class)}

        def add(tier, value, *, slot=None, above=None, after=None, rows=rows, speaker=speaker):
            key = f"{speaker}{tier}{len(rows[tier])}"
            kind = "REF_ANNOTATION" if slot is None else "ALIGNABLE_ANNOTATION"
            place = f'ANNOTATION_REF="{above}"' if slot is None else f'TIME_SLOT_REF1="{slot}"'
            place += f' PREVIOUS_ANNOTATION="{after}"' if after else ""
            content = f"<ANNOTATION_VALUE>{value}</ANNOTATION_VALUE>"
            rows[tier].append(
                f'<ANNOTATION><{kind} ANNOTATION_ID="{key}" {place}>{content}</{kind}></ANNOTATION>'
            )
            return key

        slots.append(f'<TIME_SLOT TIME_SLOT_ID="t{speaker}" TIME_VALUE="{1000 * speaker + 5}"/>')
        sentence, last_word = add(text, written, slot=f"t{speaker}"), None
        add(translation, english, above=sentence)
        for form, morphemes in words:
            if timed_words:  # Only the first has a time of its own.
                last_word = add(word, form, slot="untimed" if last_word else f"t{speaker}")
            else:
                last_word = add(word, form, above=sentence, after=last_word)
            last = None
            for _, part, meaning, label in morphemes:
                last = add(morpheme, part, above=last_word, after=last)
                add(gloss, meaning, above=last)
                add(word_class, label, above=last)
        rows[morpheme].reverse()
        for tier, parent, kind in (
            (gloss, morpheme, "labels"), (word_class, morpheme, "labels"),
            (morpheme, word, "parts"), (word, text, "parts"), (translation, text, "labels"),
            (text, None, "times"),
        ):  # fmt: skip
            above = f' PARENT_REF="{parent}@{speaker}"' if parent else ""
            tiers.append(
                f'<TIER TIER_ID="{tier}@{speaker}" LINGUISTIC_TYPE_REF="{kind}"{above}>'
                f"{''.join(rows[tier])}</TIER>"
            )
    return (
        f'<?xml version="1.0"?>\n<ANNOTATION_DOCUMENT><TIME_ORDER>{"".join(slots)}</TIME_ORDER>'
        f'{"".join(tiers)}<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="labels" '
        'CONSTRAINTS="Symbolic_Association"/></ANNOTATION_DOCUMENT>'
    )


FLEX_TIERS = "phrase-txt-xx phrase-gls-en word-txt-xx morph-txt-xx morph-gls-en morph-msa-en"
SAMPLES = {
    "sigmorphon": SIGMORPHON,
    "toolbox.txt": TOOLBOX,
    "grammar.txt": GRAMMAR,
    "examples.csv": EXAMPLES,
    "glosses.conllu": CONLLU,
    "text.flextext": _flextext(),
    "corpafroas.eaf": eaf("tx", "ft", "mot", "mb", "ge", "rx"),
    "flex.eaf": eaf(*(f"A_{name}" for name in FLEX_TIERS.split())),
    "timed.eaf": eaf(
        "Anna", "Translation (English)", "Words", "Morphemes", "Gloss", "POS", timed_words=True
    ),
}

"""The data sets of parallel text, as their publishers lay them out."""

import pytest

from typoscope import TyposcopeError
from typoscope.datasets import bible_corpus, sib200, udhr
from typoscope.datasets.translated_treebanks import treebank_text, treebank_translations
from typoscope.formats.storage import Location
from typoscope.formats.treebanks import find_treebanks


def folder_with(path, files):
    for name, content in files.items():
        (Location.of(path) / name).write(content.encode())
    return Location.of(path)


def described(varieties):
    return [(variety.name, variety.code, variety.script) for variety in varieties]


def test_sib200_joins_its_parts_by_id(tmp_path):
    header = "index_id\tcategory\ttext\n"
    files = {
        "deu_Latn/train.tsv": header + '5\tx\t"""Fünf"""\n',
        "deu_Latn/dev.tsv": header + "2\tx\tzwei\n",
        "deu_Latn/labels.txt": "x\n",
        "eng_Latn/train.tsv": header + "2\tx\ttwo\n5\tx\tfive\n",
    }
    folder_with(tmp_path / "data/annotated", files)
    found = sib200.varieties(Location.of(tmp_path))
    assert described(found) == [("deu_Latn", "deu", "Latn"), ("eng_Latn", "eng", "Latn")]
    parallel = found[0].parallel_text()
    assert (parallel.texts, parallel.translations) == (("zwei", '"Fünf"'), ("two", "five"))
    with pytest.raises(TyposcopeError, match="eng_Latn is missing"):
        sib200.varieties(Location.of(tmp_path / "data"))


def test_the_bible_corpus_lists_each_translation_once(tmp_path):
    rows = ["Filename,ISO_639-3,Script", "Albanian.xml,alb,Latin", "Thai.xml,tha,Thai"]
    rows += ["Thai-tok.xml,tha,Thai", "Absent.xml,deu,Latin"]
    files = {
        f"bibles/{name}.xml": f"<cesDoc><seg id='b.JOH.1.1'>{name}</seg></cesDoc>"
        for name in ("Albanian", "Thai", "Thai-tok", "English-WEB")
    }
    found = bible_corpus.varieties(folder_with(tmp_path, files | {"metadata.csv": "\n".join(rows)}))
    assert described(found) == [("Albanian", "sqi", "Latn"), ("Thai", "tha", "Thai")]
    parallel = found[1].parallel_text()
    assert (parallel.ids, parallel.translations) == (("JHN 1:1",), ("English-WEB",))


def test_the_udhr_takes_each_language_from_its_file(tmp_path):
    files = {
        f"data/udhr/udhr_{name}.xml": f"<udhr iso639-3='{code}' iso15924='Latn'>"
        f"<article number='1'><para>{text}</para></article></udhr>"
        for name, code, text in [
            ("eng", "eng", "free"), ("007", "cri", "livli"), ("008", "und", "a"), ("x", "xho", ""),
        ]
    }  # fmt: skip
    found = udhr.varieties(folder_with(tmp_path, files | {"data/udhr/index.xml": "<udhrs/>"}))
    assert described(found) == [("007", "cri", "Latn"), ("eng", "eng", "Latn")]
    assert found[0].parallel_text().translations == ("free",)


def test_a_treebank_gives_its_text_and_english(tmp_path):
    def treebank(*comments):
        return "".join(f"{lines}\n1\tword" + "\t_" * 8 + "\n\n" for lines in comments)

    own = ["# text = a\n# text[eng] = A", "# sent_id = n1\n# text_fr = B", "# text_eng = C = D"]
    files = {
        "UD_Faroese-OFT/fo_oft-ud-test.conllu": treebank(*own),
        "UD_Thai-PUD/th_pud-ud-test.conllu": treebank("# sent_id = n2", "# sent_id = n1"),
        "UD_English-PUD/en_pud-ud-test.conllu": treebank("# sent_id = n1\n# text = One"),
    }
    _, faroese, thai = find_treebanks(folder_with(tmp_path, files))
    assert treebank_text(faroese) == ["a", "word", "word"]
    for files, translations, numbers in ((faroese, ("A", "C = D"), (0, 2)), (thai, ("One",), (1,))):
        parallel, paired = treebank_translations(files)
        assert (parallel.translations, paired) == (translations, numbers)


@pytest.mark.parametrize(
    ("module", "name", "variety", "pairs"),
    [(sib200, "sib-200", "tha_Thai", 1004), (bible_corpus, "bible-corpus", "Zulu-NT", 7900)],
)
def test_the_published_data(data_set, module, name, variety, pairs):
    found = {variety.name: variety for variety in module.varieties(data_set(name))}
    assert len(found[variety].parallel_text()) >= pairs

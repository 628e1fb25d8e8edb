"""Whatever is done to a file, its reader gives a result or a message, and never a traceback."""

import io
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import conllu_text
from typoscope import TyposcopeError
from typoscope.core.vectors import LanguageVectors
from typoscope.datasets.sigtyp import as_typology, read_entries
from typoscope.datasets.word_lists import read_wikipron
from typoscope.formats.cldf import read_structure
from typoscope.formats.feature_tables import read_feature_table
from typoscope.formats.raw_text import read_texts
from typoscope.formats.storage import Location
from typoscope.formats.tagged.conllu import count_inflections, read_treebank
from typoscope.formats.tagged.text import read_corpus
from typoscope.formats.vectors.files import read_vectors
from typoscope.galactic.model import OrderingModel
from typoscope.jobs.files import load_job

CONLLU = conllu_text([[("DET", 2, "det"), ("NOUN", 0, "root")]] * 2)
JOB = """data: {treebanks: x}
folds: [[a], [b]]
systems:
  one: &x {model: {kind: hand}, search: {space: {training.l2: {uniform: [0, 1]}}, samples: 1}}
  two: *x
"""
CLDF = {
    "languages.csv": "ID,Name,Latitude\na,A,1.5\n",
    "parameters.csv": "ID,Name\n1A,x\n",
    "codes.csv": "Parameter_ID,Number,Name\n1A,1,one\n",
    "values.csv": "Language_ID,Parameter_ID,Value\na,1A,1\n",
}
UDHR = '<udhr xmlns="http://efele.net/udhr" iso639-3="deu"><article><para>a</para></article></udhr>'
MATRIX = np.array([[0.5, 1], [1, -2]], np.float32)
np.savez(NPZ := io.BytesIO(), languages=["deu", "fra"], vectors=MATRIX)
READERS = {
    "trees.conllu": (CONLLU, read_treebank),
    "tags.conllu": (CONLLU, read_corpus),
    "feats.conllu": (CONLLU, count_inflections),
    "sentences.txt": ("a/DET b/NOUN\n# note\nc/VERB\n", read_corpus),
    "words.tsv": ("a\tDET\nb\tNOUN\n\nc\tVERB\n", read_corpus),
    "spaced.txt": ("a DET\nb NOUN\n\nc VERB\n", read_corpus),
    "plus.conllup": ("# global.columns = ID UPOS HEAD DEPREL\n1\tNOUN\t0\troot\n", read_treebank),
    "spaces.conllu": (CONLLU + "1\t\n\t\n\tSPACE\t_\t_\t0\t\t_\t_\n", read_treebank),
    "a.vert": ('<s n="1">\na\tDET\ta\n\n\tSPACE\t_\nb\tNOUN\tb\n</s>\n', read_corpus),
    "frame.csv": ('sent,id,word,upos\n1,1,"a,\n",DET\n1,2,b,NOUN\n2,1,.,PUNCT\n', read_corpus),
    "rows.csv": ("id,tags\n1,\"['DET', 'NOUN']\"\n2,VERB ADV\n", read_corpus),
    "factors.txt": ("a|DET|a b|NOUN|b\nc|VERB|c\n", read_corpus),
    "names.vec": ("__de__ 0.5 1\nTok Pisin 1 -2\n", read_vectors),
    "lists.csv": ('lat,vector,iso\n1,"[0.5, 1]",deu\n2,[1 -2],fra\n', read_vectors),
    "a.json": ('{"a": 1, "b": {"deu": [0.5, 1], "fra": [1, -2]}}', read_vectors),
    "frame.json": ('{"0": {"deu": 0.5, "fra": 1}, "1": {"deu": 1, "fra": -2}}', read_vectors),
    "a.jsonl": ('{"iso": "deu", "v": [0.5, 1]}\n{"iso": "fra", "v": [1, -2]}\n', read_vectors),
    "a.npz": (NPZ.getvalue(), read_vectors),
    "a.bin": (b"2 2\ndeu " + MATRIX[0].tobytes() + b"fra " + MATRIX[1].tobytes(), read_vectors),
    "a.parquet": (LanguageVectors(("deu", "fra"), MATRIX).to_parquet(), read_vectors),
    "a.vec": ("2 2\ndeu 0.5 1\nfra 1e-3 -2\n", read_vectors),
    "vectors.csv": (',language,x,y\n0,deu,0.5,1\n1,"fra",1,2\n', read_vectors),
    "wide.csv": (
        "language;lat;lon;81A\ndeu;1,5;2 W;SVO\n",
        lambda f: read_feature_table(f).typology(),
    ),
    "long.csv": ("iso,feature,value\ndeu,81A,2\n", lambda f: read_feature_table(f).typology()),
    "job.yaml": (JOB, load_job),
    "x@N.orm": ("BI_det_@ 1.5\nHI_a_b_c -2\n", OrderingModel.read),
    "train.csv": (
        "a b c d e f g h\nx\tX\t1\t2\tg\tf\tUS\tA=1 a|B=?\n",
        lambda f: as_typology(read_entries(f)),
    ),
    "deu_latn_broad.tsv": ("ab\ta b\n", lambda file: read_wikipron(file.parent)),
    "udhr_deu.xml": (UDHR, lambda file: read_texts(file.parent)),
    **{name: (text, lambda file: read_structure(file.parent)) for name, text in CLDF.items()},
}
PIECES = [
    *"\t\n\r ,;\"'#/_-.:|=&*[]{}<>!?0129",
    "\ufeff",
    "nan",
    "inf",
    "99999999999",
    "²",
    "é",
    "",
]
junk = st.lists(st.sampled_from(PIECES), max_size=3).map("".join).map(str.encode) | st.binary(
    max_size=3
)
edits = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), junk), min_size=1, max_size=3)


@pytest.mark.parametrize("name", READERS)
def test_a_damaged_file_gives_a_result_or_a_message(tmp_path, name):
    (text, read), file = READERS[name], Location.of(tmp_path / name)
    sound = text.encode() if isinstance(text, str) else text
    for other, content in CLDF.items() if name in CLDF else []:
        (tmp_path / other).write_text(content)
    (tmp_path / name).write_bytes(sound)
    assert read(file)

    @settings(max_examples=150)
    @given(edits)
    def damage(changes):
        content = sound
        for place, cut, inserted in changes:
            start = int(place * len(content))
            content = content[:start] + inserted + content[start + cut :]
        (tmp_path / name).write_bytes(content)
        with suppress(TyposcopeError):
            read(file)

    damage()

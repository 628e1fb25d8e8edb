"""Tables in a terminal of any width."""

import os
import sys
from contextlib import redirect_stdout
from io import StringIO
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from typoscope.cli.terminal import print_tables
from typoscope.core.relations import plain_name
from typoscope.reporting.tables import Table
from typoscope.text.evidence import RELATIONS

CELLS = st.lists(st.text("abc-", min_size=1, max_size=18), min_size=1, max_size=4).map(" ".join)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(40, 120), st.integers(1, 9).flatmap(lambda n: st.tuples(*[CELLS] * 2 * n)))
def test_every_word_is_printed_whole_within_the_width(width, cells):
    header, row = cells[::2], cells[1::2]
    with (
        redirect_stdout(StringIO()) as output,
        patch.object(sys.stdout, "isatty", lambda: True),
        patch.dict(os.environ, COLUMNS=str(width), TERM="xterm", TTY_COMPATIBLE="0"),
    ):
        print_tables([Table("", header, [row])], "")
    assert set(" ".join(cells).split()) <= set(output.getvalue().split())
    assert max(map(len, output.getvalue().splitlines())) <= width


def test_every_relation_has_a_plain_name():
    assert all(map(plain_name, RELATIONS))
    assert plain_name("nsubj:pass") == "subject"

"""The script stored in a directionality model that 0.1.0 logged imports `typoscope.data.corpus`."""

import sys

from typoscope.core import corpus

sys.modules[f"{__name__}.corpus"] = corpus

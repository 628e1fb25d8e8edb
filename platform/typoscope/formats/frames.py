"""Data frames in Parquet."""

import io

import pandas as pd

from typoscope.formats.storage import Location


def read_frame(file: Location) -> pd.DataFrame:
    return pd.read_parquet(io.BytesIO(file.read()))

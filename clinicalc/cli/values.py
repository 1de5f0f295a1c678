"""Results as JSON: infinity is "inf", and what cannot be estimated is null."""

import math
from collections.abc import Mapping
from typing import Any

import msgspec
import numpy as np

from clinicalc.stats.estimate import Estimate


def as_json(values: Any) -> str:
    return msgspec.json.format(msgspec.json.encode(_plain(values)), indent=1).decode()


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        finite = value.dtype.kind != "f" or not np.isinf(value).any()
        return value.tolist() if finite else _plain(value.tolist())
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and math.isinf(value):
        return str(value)
    if isinstance(value, Estimate):
        value = {key: part for key, part in msgspec.structs.asdict(value).items() if part != ""}
    elif isinstance(value, msgspec.Struct):
        value = msgspec.structs.asdict(value)
    if isinstance(value, Mapping):
        return {key: _plain(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(part) for part in value]
    return value

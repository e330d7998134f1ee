"""Values of any type, for the formats that hold only text or JSON."""

import base64
import datetime
import json
import math
from typing import Any


def _plain(value: Any) -> Any:
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_plain).encode


def as_json(value: Any) -> str:
    """Return strict JSON, in which NaN and the infinities are null."""
    try:
        return _encode(value)
    except ValueError:
        return _encode(_finite(value))


def as_text(value: Any) -> str:
    """Return a cell's text: nothing for a missing value, and JSON for a nested one."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, dict | list | tuple | bool):
        return as_json(value)
    return str(value if isinstance(value, int | float) else _plain(value))

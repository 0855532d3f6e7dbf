"""Grafana's dashboards, from the user's folder. Istio publishes them for each version."""

from __future__ import annotations

import json
import re
from pathlib import Path

from ...module_utils.errors import GroundworkError

# What one ConfigMap holds.
MAX_BYTES = 1_000_000


def read_dashboards(folder: str | None) -> dict[str, str]:
    if not folder:
        return {}
    files = sorted(path for path in Path(folder).glob("*") if path.suffix.lower() == ".json" and path.is_file())
    if not files:
        raise GroundworkError(f"{folder} has no .json file")
    if sum(path.stat().st_size for path in files) > MAX_BYTES:
        raise GroundworkError(f"the files of {folder} are over 1 MB together")
    return {re.sub(r"[^A-Za-z0-9_.-]", "-", path.stem) + ".json": _text_of(path) for path in files}


def _text_of(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig")
        json.loads(text)
    except OSError as error:
        raise GroundworkError(f"{path}: {error.strerror}") from None
    except (ValueError, RecursionError):
        raise GroundworkError(f"{path} is not JSON in UTF-8") from None
    return text

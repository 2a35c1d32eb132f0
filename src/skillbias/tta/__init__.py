"""Through the Ages: the site -> journals -> `Records` -> `Games` and aspects by round."""

from skillbias.tta.folder import read_journals
from skillbias.tta.records import Records

__all__ = ["Records", "read_journals"]

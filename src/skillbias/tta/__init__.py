"""Through the Ages: the site -> journals -> `Records` -> `Games` and aspects by round."""

from skillbias.tta.folder import read_journals
from skillbias.tta.journal import ASPECTS
from skillbias.tta.leads import made_when_ahead
from skillbias.tta.records import Records

__all__ = ["ASPECTS", "Records", "made_when_ahead", "read_journals"]

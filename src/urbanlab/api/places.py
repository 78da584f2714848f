"""The studies of a table of places, which keep no folder."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from urbanlab.api.options import verb_settings
from urbanlab.tables.indicators.system import read_system
from urbanlab.tables.source import TableSource, open_table

if TYPE_CHECKING:
    from urbanlab.studies.grade.study import Grading
    from urbanlab.studies.typology.study import Typology

System = str | Path | dict[str, Any]


def grade(table: TableSource, indicators: System, **options: Any) -> "Grading":
    from urbanlab.studies.grade import study
    from urbanlab.studies.grade.options import GradeOptions

    settings, system = verb_settings("grade", options), read_system(indicators)
    return study.grade(open_table(table, settings, system.text_columns), system, GradeOptions.of(settings))


def typology(table: TableSource, indicators: System, **options: Any) -> "Typology":
    from urbanlab.studies.typology import study
    from urbanlab.studies.typology.options import TypologyOptions

    settings, system = verb_settings("typology", options), read_system(indicators)
    return study.typology(
        open_table(table, settings, system.text_columns), system, TypologyOptions.of(settings)
    )

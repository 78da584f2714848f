from urbanlab.cli.findings import NOTICE, conclude, save_example
from urbanlab.core.errors import UserError
from urbanlab.core.settings import Settings
from urbanlab.runs.folder import RunFolder
from urbanlab.studies.grade.options import GradeOptions
from urbanlab.studies.grade.report.page import write_grading
from urbanlab.studies.grade.study import grade
from urbanlab.tables.examples.eco_cities import ECO_SYSTEM, eco_cities
from urbanlab.tables.indicators.system import read_system
from urbanlab.tables.source import ReadOptions, open_table


def run(settings: Settings, folder: RunFolder) -> None:
    if (settings["table"] is None) != (settings["indicators"] is None):
        raise UserError("grade needs both table=<your places> and indicators=<their indicator system>.")
    options, example = GradeOptions.of(settings), settings["table"] is None
    system = read_system(ECO_SYSTEM if example else settings["indicators"])
    table = (
        eco_cities()
        if example
        else open_table(settings["table"], ReadOptions.of(settings), system.text_columns)
    )
    result = grade(table, system, options, settings["boundaries"], settings["boundaries_id"])
    notice = NOTICE if example else None
    conclude(result.notes, write_grading(result, folder.path, notice), folder, notice)
    if example:
        save_example(table, ECO_SYSTEM, folder)

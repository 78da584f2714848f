from urbanlab.cli.findings import NOTICE, conclude, save_example
from urbanlab.core.errors import UserError
from urbanlab.core.settings import Settings
from urbanlab.runs.folder import RunFolder
from urbanlab.studies.typology.options import TypologyOptions
from urbanlab.studies.typology.report import write_typology
from urbanlab.studies.typology.study import typology
from urbanlab.tables.examples.shrinking_cities import POPULATIONS, SHRINKING_SYSTEM, shrinking_cities
from urbanlab.tables.indicators.system import read_system
from urbanlab.tables.source import ReadOptions, open_table


def run(settings: Settings, folder: RunFolder) -> None:
    simulated = settings["table"] is None
    if simulated:
        for name in ("indicators", "before", "after", "boundaries"):
            if settings[name] is not None:
                raise UserError(f"{name}= needs table=<your CSV, Excel or Parquet file>.")
        settings = settings | POPULATIONS | {"indicators": SHRINKING_SYSTEM}
    elif settings["indicators"] is None:
        raise UserError("typology needs indicators=<a YAML file or a sheet that names the indicators>.")
    options, system = TypologyOptions.of(settings), read_system(settings["indicators"])
    table = (
        shrinking_cities()
        if simulated
        else open_table(settings["table"], ReadOptions.of(settings), system.text_columns)
    )
    result = typology(table, system, options, settings["boundaries"], settings["boundaries_id"])
    notice = NOTICE if simulated else None
    conclude(result.notes, write_typology(result, folder.path, notice), folder, notice)
    if simulated:
        save_example(table, SHRINKING_SYSTEM, folder)

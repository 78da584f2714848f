from urbanlab.cli.findings import conclude
from urbanlab.core.errors import UserError
from urbanlab.core.settings import Settings
from urbanlab.runs.folder import RunFolder
from urbanlab.studies.efficiency.options import EfficiencyOptions
from urbanlab.studies.efficiency.report import write_efficiency
from urbanlab.studies.efficiency.study import efficiency
from urbanlab.tables.examples.eco_cities import PRODUCTION, eco_cities
from urbanlab.tables.source import ReadOptions, open_table

NOTICE = "These cities are simulated. For your own, give table=, inputs= and outputs=."


def run(settings: Settings, folder: RunFolder) -> None:
    if example := not any(settings[name] for name in ("table", *PRODUCTION)):
        table, options = eco_cities(), EfficiencyOptions.of(settings | PRODUCTION)
    elif settings["table"] is None:
        raise UserError("efficiency needs table=<the file that holds those columns>.")
    else:
        options = EfficiencyOptions.of(settings)
        table = open_table(settings["table"], ReadOptions.of(settings), options.text_columns)
    result = efficiency(table, options, settings["boundaries"], settings["boundaries_id"])
    notice = NOTICE if example else None
    conclude(result.notes, write_efficiency(result, folder.path, notice), folder, notice)

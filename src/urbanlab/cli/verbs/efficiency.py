from urbanlab.cli.findings import publish
from urbanlab.core.errors import UserError
from urbanlab.core.settings import Settings
from urbanlab.runs.folder import RunFolder
from urbanlab.studies.efficiency.report import write_efficiency
from urbanlab.studies.efficiency.study import efficiency
from urbanlab.tables.examples.eco_cities import PRODUCTION, eco_cities
from urbanlab.tables.indicators.production import Production
from urbanlab.tables.source import open_table

NOTICE = "These cities are simulated. For your own, give table=, inputs= and outputs=."


def run(settings: Settings, folder: RunFolder) -> None:
    if example := not any(settings[name] for name in ("table", *PRODUCTION)):
        table, columns = eco_cities(), Production.of(settings | PRODUCTION)
    elif settings["table"] is None:
        raise UserError("efficiency needs table=<the file that holds those columns>.")
    else:
        columns = Production.of(settings)
        table = open_table(
            settings["table"], settings, [str(name) for name in (columns.id, columns.label) if name]
        )
    result = efficiency(table, columns, orientation=settings["orientation"], returns=settings["returns"])
    publish(result, result.scores["id"], write_efficiency, settings, folder, NOTICE if example else None)

"""Results that belong to one kind of model, which names its module here as `report_section`.

Each has `scores(fitted, places, train, rows)`, for scores on `rows` that do not follow from the predictions,
and `write(fitted, places, train, folder)`, for what the report's section of the same name draws.
"""

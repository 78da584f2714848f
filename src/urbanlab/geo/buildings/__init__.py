"""From a city's layers to the map and the table that models of buildings read."""

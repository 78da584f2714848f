"""The `typology` study and its parts."""

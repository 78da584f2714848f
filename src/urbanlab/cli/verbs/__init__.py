"""One adapter per verb, from settings to a study."""

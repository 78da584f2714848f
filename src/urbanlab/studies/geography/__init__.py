"""Where are scores high, and how unequal are they? One section for `grade`, `typology` and `efficiency`."""

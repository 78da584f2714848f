"""The parts of the typology study."""

"""Array maths. No torch."""

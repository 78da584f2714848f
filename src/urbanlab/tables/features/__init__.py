"""Between indicators in the user's units and a model's features."""

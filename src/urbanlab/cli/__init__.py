"""The command line: arguments, Hydra, and errors for people."""

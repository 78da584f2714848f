"""LightningModules: a network and the way it is trained."""

"""Batches and the LightningDataModules."""

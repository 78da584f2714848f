"""The `grade` study and its stages."""

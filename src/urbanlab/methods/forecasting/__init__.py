"""Forecasts of many series at once. Arrays are [places, periods], and no column depends on a later one."""

import pytest

from urbanlab.reports.page import Page


@pytest.fixture(autouse=True)
def without_pictures(monkeypatch):
    """These tests read words, and saving the figures would take most of their time."""
    monkeypatch.setattr(Page, "figure", lambda page, figure, name, caption: page.text(caption))
    monkeypatch.setattr(Page, "map", lambda page, places, name, caption: page.text(caption))

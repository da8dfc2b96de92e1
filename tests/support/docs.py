"""Reads code blocks from the docs, so that tests run what users read."""

import re

from .tools import ROOT


def blocks(page, language=r"\w*"):
    return re.findall(
        rf"(?ms)^```{language}\n(.*?)^```$", (ROOT / page).read_text(encoding="utf-8")
    )


def block(page, containing):
    """Return the first code block that holds the text."""
    return next(text for text in blocks(page) if containing in text)

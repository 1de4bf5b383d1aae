"""Exporting texts to a file for a translator, and importing the translations that come back in it."""

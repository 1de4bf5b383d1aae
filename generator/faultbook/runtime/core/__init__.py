"""Servers and clients share this package: the catalog's entries, problems, and their exception."""

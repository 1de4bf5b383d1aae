"""Faultbook: one registry of API errors; a site, type URIs and a catalog made from it."""

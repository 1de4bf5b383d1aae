"""Recorded responses, held to the registry."""

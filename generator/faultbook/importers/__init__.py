"""Readers that turn what a team already has into registry entries."""

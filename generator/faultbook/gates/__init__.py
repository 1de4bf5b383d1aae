"""Checks that keep a published registry, its translations and its servers from drifting apart."""

"""YAML as people type it: reading it with its places, and writing it."""

"""YAML as people type it: reading it with its places, writing it, and editing it in place."""

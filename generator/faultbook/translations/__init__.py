"""Keeping translations complete and current: the lock file, what is stale, and translators' files."""

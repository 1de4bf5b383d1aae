"""From a file of any kind to records."""

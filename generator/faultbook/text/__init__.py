"""Text in general: Japanese line breaks, CommonMark, YAML, near misses."""

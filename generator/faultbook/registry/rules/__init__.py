"""What the schema cannot say. Each check is a function from a project to findings, listed in `check.py`."""

"""The checks that a JSON Schema cannot express.

Each is a function that takes a project and yields findings, and is listed in `check.py`.
"""

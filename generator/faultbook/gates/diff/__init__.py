"""Breaking changes since a baseline."""

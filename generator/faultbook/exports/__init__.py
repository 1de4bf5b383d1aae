"""Files that other projects import, generated from the model."""

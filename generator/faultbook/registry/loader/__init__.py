"""From a source of files to the model."""

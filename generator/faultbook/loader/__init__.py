"""From files to the model. Only this package reads YAML."""

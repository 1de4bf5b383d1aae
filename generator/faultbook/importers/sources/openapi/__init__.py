"""From an OpenAPI description to records."""

"""Templates, interface strings and assets. A file in a project's `templates/` overrides ours."""

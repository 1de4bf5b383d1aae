"""What knows nothing of a registry: findings, files, mappings, processes, text and templates."""

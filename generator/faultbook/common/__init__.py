"""What knows nothing of a registry: findings, files, processes, text and templates."""

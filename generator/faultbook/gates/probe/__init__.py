"""The deployed site, held to the registry."""

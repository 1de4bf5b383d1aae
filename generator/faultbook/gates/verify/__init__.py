"""`faultbook verify`, which checks recorded responses against the registry."""

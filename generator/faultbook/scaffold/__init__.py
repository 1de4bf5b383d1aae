"""`faultbook init` and `faultbook new`: commented starting points for a project and for an entry."""

"""`faultbook explain`: from a query or a response to its entry, and that entry in the terminal."""

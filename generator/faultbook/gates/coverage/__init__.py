"""`faultbook coverage`: how finished the registry is, and what to write next."""

"""`faultbook diff`, which finds the changes since a baseline that would break a client."""

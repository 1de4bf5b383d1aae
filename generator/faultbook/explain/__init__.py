"""`faultbook explain`: finding the entry for a query or a response, and showing it in the terminal."""

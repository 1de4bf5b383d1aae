"""Clients use this package to read a response, and to decide whether and when to send a request again."""

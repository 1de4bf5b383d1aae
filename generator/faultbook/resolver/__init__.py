"""The server that makes type URIs resolve."""

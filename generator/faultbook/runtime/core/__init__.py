"""What servers and clients share: the catalog's entries, problems, and the exception that carries one."""

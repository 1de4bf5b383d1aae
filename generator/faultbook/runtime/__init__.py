"""What servers and clients import. Standard library only."""

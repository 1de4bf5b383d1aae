"""What a registry is, and how it is read and checked."""

"""From records to the registry's files, keeping what is there."""

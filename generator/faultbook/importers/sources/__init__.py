"""One reader for each kind of file. A reader turns its file into records, most of them by way of a table."""

"""What an entry's page says, in no particular format. The site, Markdown and the terminal each show it."""

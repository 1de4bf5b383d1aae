"""What an entry's page says, in no format. The site's HTML, Markdown and the terminal are views of it."""

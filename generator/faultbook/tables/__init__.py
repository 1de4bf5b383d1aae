"""Reading CSV files and Excel workbooks as rows with places. Import and translators' files share it."""

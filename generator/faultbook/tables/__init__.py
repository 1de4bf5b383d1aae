"""Reading CSV files and Excel workbooks as rows, for `import` and for translators' files."""

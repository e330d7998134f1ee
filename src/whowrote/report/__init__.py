"""Results for people to read: in a terminal, on a page, in a spreadsheet."""

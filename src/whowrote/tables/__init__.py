"""Tables read and written in chunks: CSV, TSV, JSON Lines, JSON, Parquet and XLSX."""

"""The source list: reading it, editing it, and importing it from spreadsheets and PostgREST."""

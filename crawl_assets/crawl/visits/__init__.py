"""One source's turn in a pass: its index, its pages, and the record of both."""

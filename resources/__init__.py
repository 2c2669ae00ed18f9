"""What every stage needs from the outside world: settings, the clock, the database, HTTP and messages."""

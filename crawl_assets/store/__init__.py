"""Tables, migrations, and the way in to a database that has them."""

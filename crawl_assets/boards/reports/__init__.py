"""A page for each model and for each yard."""

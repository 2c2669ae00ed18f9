"""Cars in JSON-LD and in the state that scripts embed."""

"""Takes in what another crawler, or another installation, recorded of the market."""

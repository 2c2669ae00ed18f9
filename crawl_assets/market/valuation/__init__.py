"""What a car should be advertised for, judged from the listings held."""

"""Put questions to the user's agent, and record its answers."""

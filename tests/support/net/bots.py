"""What a bot has heard, and why its command was refused."""

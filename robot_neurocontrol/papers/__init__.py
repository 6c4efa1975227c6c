"""The two control laws as published, with their plants and experiments."""

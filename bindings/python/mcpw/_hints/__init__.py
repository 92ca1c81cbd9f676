"""What a function's type hints, defaults and docstring say about a tool."""

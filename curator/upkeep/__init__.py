"""The commands that look after the memory. Each composes the packages below."""

"""Lessons from commands that an agent called wrongly, and then rightly.

They stand above `recall`, so as to read a command just as recall will read the next one.
"""

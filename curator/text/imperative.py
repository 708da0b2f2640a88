from curator.text.advice import is_imperative

__all__ = ["is_imperative"]

"""Download and run pretrained models."""

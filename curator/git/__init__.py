"""Every git and GitHub command that curator runs."""

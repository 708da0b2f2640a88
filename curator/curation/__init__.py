"""The memory's rules. Nothing here touches a file, git or a process."""

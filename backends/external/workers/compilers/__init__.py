"""The built-in targets, one `target_NAME` for each compiler, and their pinned packages."""

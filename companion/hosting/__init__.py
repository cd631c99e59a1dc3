"""Running a server: serving, backups and the host page."""

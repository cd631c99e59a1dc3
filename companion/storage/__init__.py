"""The database: its tables, the values that they may hold, and its migrations."""

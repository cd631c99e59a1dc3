"""Home, and the pages of the scorebook that this browser holds."""

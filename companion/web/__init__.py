"""What every page and call shares: access, errors, limits, languages, files and form fields."""

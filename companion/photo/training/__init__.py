"""Trains the photo reader's model. It is left out of the wheel, and docs/photos.md says how to run it."""

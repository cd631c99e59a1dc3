"""Printed sheets, as pages and as PDFs."""

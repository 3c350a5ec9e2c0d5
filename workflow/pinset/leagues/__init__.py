"""A league in three steps: read and audit its `book`, play its `season`, and make its `tables`."""

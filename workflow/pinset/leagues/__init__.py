"""A league in four steps: read its `book`, `audit` it, play its `season`, and make its `tables`."""

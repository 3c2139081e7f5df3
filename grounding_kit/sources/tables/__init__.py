"""From cells as people save them to one typed table. Imported only when a source has to be read."""

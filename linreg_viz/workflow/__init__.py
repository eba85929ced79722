"""Jobs around many renders: batches, freshness, live preview and starter configs."""

"""The preprocess stage: from recordings to shards."""
